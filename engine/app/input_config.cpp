#include "engine/app/input_config.hpp"

#include <algorithm>
#include <cmath>

#include "base/keys.hpp"

namespace parallax {

bool InputConfig::gives(std::string_view key) const { return std::ranges::count(given, key) > 0; }

void InputConfig::declare(Keys& keys, bool with_gas) {
  const Keys::Table units = keys.table("units").may_change_on_restart();
  if (with_gas) {
    keys.table("ic")
        .add("entropy", entropy, "Whether the IC's `InternalEnergy` holds P / ρ^γ.")
        .by_default("the IC's flag")
        .may_change_on_restart();
    units
        .add("magnetic_field", gauss, kPositive,
             "The unit of the IC's `MagneticField`, in physical gauss.")
        .by_default("the IC's");
  }
  units.add("gadget_conventions", gadget_conventions,
            "Whether a file with SWIFT's `/Units` has GADGET's factors of a and h.");

  static constexpr std::array kNames{"omega_lambda", "omega_r", "omega_nu", "w0", "wa"};
  static constexpr std::array kOnlyValues{"1 − `omega_m`", "0", "0", "−1", "0"};
  const Keys::Table cosmology = keys.table("cosmology").may_change_on_restart();
  for (std::size_t i = 0; i < kNames.size(); ++i) {
    cosmology
        .add(kNames[i], universe[i],
             "Only the default is allowed. Giving it overrides a file that has another value.")
        .by_default(kOnlyValues[i]);
  }

  const std::vector<std::string_view> names = keys.names();
  keys.after_reading(
      [this, all = std::vector<std::string>(names.begin(), names.end())](const Settings& settings) {
        std::ranges::copy_if(all, std::back_inserter(given),
                             [&](const std::string& key) { return settings.has(key); });
        const double only[] = {1 - settings.number("cosmology.omega_m").value_or(0), 0, 0, -1, 0};
        for (std::size_t i = 0; i < kNames.size(); ++i) {
          if (std::abs(universe[i].value_or(only[i]) - only[i]) <= 1e-9) continue;
          throw InputError(
              "cosmology.{} must be {:g}: the engine's universe is flat, with matter and a "
              "cosmological constant",
              kNames[i], only[i]);
        }
      });
}

}  // namespace parallax
