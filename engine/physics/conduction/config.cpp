#include "engine/physics/conduction/config.hpp"

#include "base/keys.hpp"

namespace parallax {

void ConductionConfig::declare_keys(Keys& keys, Volume& /*volume*/) {
  const Keys::Table table =
      keys.table("conduction", "Heat is conducted if one of the two conductivities is above 0.")
          .used_if([this] { return enabled(); });
  table.add("spitzer_fraction", spitzer_fraction, {0, 1},
            "The share of Spitzer's conductivity. It needs physical units.");
  table.add("conductivity", conductivity, kNotNegative,
            "A constant conductivity instead, in erg / (s cm K) or in code units.");
  table
      .add("saturation", saturation,
           "Whether the flux is limited where the mean free path is long.")
      .by_default("`true` with Spitzer's law");
  table.add("tolerance", tolerance, {1e-9, 1e-2},
            "The residual at which a solve stops, over its particle's energy.");
  table.add("max_iterations", max_iterations, {1, 1e6}, "The most that one solve may take.")
      .may_change_on_restart();

  keys.after_reading([this](const Settings& settings) {
    if (settings.has("conduction") && !settings.has("conduction.spitzer_fraction") &&
        !settings.has("conduction.conductivity"))
      throw InputError("[conduction] needs conduction.spitzer_fraction or conduction.conductivity");
    if (spitzer_fraction > 0 && conductivity > 0) {
      throw InputError(
          "conduction.spitzer_fraction and conduction.conductivity exclude each other: set one to "
          "0");
    }
    if (!settings.has("conduction.saturation")) saturation = conductivity == 0;
    if (saturation && conductivity > 0)
      throw InputError("conduction.saturation needs conduction.spitzer_fraction, not a constant");
  });
}

void ConductionConfig::resolve(InitialState& state) {
  if (enabled() && state.census.counts[kGasType] == 0)
    throw InputError("[conduction] is set, but the IC has no gas (type 0)");
  if (spitzer_fraction > 0 && state.volume.code_units()) {
    throw InputError(
        "conduction.spitzer_fraction needs physical units: in code units, set "
        "conduction.conductivity");
  }
}

}  // namespace parallax
