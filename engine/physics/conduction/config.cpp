#include "engine/physics/conduction/config.hpp"

#include "base/settings.hpp"

namespace parallax {

ConductionConfig read_conduction(const Settings& settings) {
  ConductionConfig config;
  if (!settings.has("conduction")) return config;
  const auto fraction = settings.number("conduction.spitzer_fraction", {0, 1});
  const auto constant = settings.number("conduction.conductivity", kNotNegative);
  if (!fraction && !constant)
    throw InputError("[conduction] needs conduction.spitzer_fraction or conduction.conductivity");
  config.spitzer_fraction = fraction.value_or(0);
  config.conductivity = constant.value_or(0);
  if (config.spitzer_fraction > 0 && config.conductivity > 0) {
    throw InputError(
        "conduction.spitzer_fraction and conduction.conductivity exclude each other: set one to 0");
  }
  config.saturation = settings.flag("conduction.saturation").value_or(config.conductivity == 0);
  if (config.saturation && config.conductivity > 0)
    throw InputError("conduction.saturation needs conduction.spitzer_fraction, not a constant");
  config.tolerance =
      settings.number("conduction.tolerance", {1e-9, 1e-2}).value_or(config.tolerance);
  config.max_iterations = static_cast<int>(
      settings.integer("conduction.max_iterations", {1, 1e6}).value_or(config.max_iterations));
  return config;
}

}  // namespace parallax
