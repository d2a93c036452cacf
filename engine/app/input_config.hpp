#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace parallax {

class Keys;

/// What a configuration says about the file that it reads, beyond the file's own word.
struct InputConfig {
  std::optional<bool> entropy;      ///< InternalEnergy holds P / rho^gamma.
  bool gadget_conventions = false;  ///< Although it has SWIFT's /Units.
  std::optional<double> gauss;      ///< The unit of MagneticField.

  std::array<std::optional<double>, 5> universe;  ///< omega_lambda, omega_r, omega_nu, w0 and wa.
  std::vector<std::string> given;                 ///< The keys, which then override the file.

  [[nodiscard]] bool gives(std::string_view key) const;

  /// It must come after all other keys.
  void declare(Keys& keys, bool with_gas);
};

}  // namespace parallax
