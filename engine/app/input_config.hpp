#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace parallax {

class Settings;

/// What a configuration says about the file that it reads, beyond the file's own word.
struct InputConfig {
  std::optional<bool> entropy;      ///< InternalEnergy holds P / rho^gamma.
  bool gadget_conventions = false;  ///< Although it has SWIFT's /Units.
  std::optional<double> gauss;      ///< The unit of MagneticField.

  /// Of the keys that may override a file, those that were given.
  std::vector<std::string> given;

  [[nodiscard]] bool gives(std::string_view key) const;
};

/// Those of a run alone, and those that an analysis has too.
inline constexpr std::array<std::string_view, 2> kGasInputKeys{"ic.entropy",
                                                               "units.magnetic_field"};
inline constexpr std::array<std::string_view, 6> kInputKeys{
    "units.gadget_conventions", "cosmology.omega_lambda", "cosmology.omega_r",
    "cosmology.omega_nu",       "cosmology.w0",           "cosmology.wa"};

InputConfig read_input(const Settings& settings);

}  // namespace parallax
