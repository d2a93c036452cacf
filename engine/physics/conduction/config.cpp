#include "engine/physics/conduction/config.hpp"

#include "base/keys.hpp"

namespace parallax {

void ConductionConfig::declare_keys(Keys& keys, Volume& /*volume*/) {
  add_keys(
      keys.table("conduction", "Heat is conducted if one of the two conductivities is above 0.")
          .used_if([this] { return enabled(); }));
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
