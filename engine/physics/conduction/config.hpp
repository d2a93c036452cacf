#pragma once

#include <array>
#include <string_view>

namespace parallax {

class Settings;

/// Physical conduction of heat. At most one of the two conductivities is above zero.
struct ConductionConfig {
  double spitzer_fraction = 0;
  bool saturation = true;
  double conductivity = 0;  ///< A constant one, in erg / (s cm K) or code units.
  double tolerance = 1e-6;
  int max_iterations = 2000;

  [[nodiscard]] bool enabled() const { return spitzer_fraction > 0 || conductivity > 0; }
};

inline constexpr std::array<std::string_view, 5> kConductionKeys{
    "conduction.spitzer_fraction", "conduction.saturation", "conduction.conductivity",
    "conduction.tolerance", "conduction.max_iterations"};

ConductionConfig read_conduction(const Settings& settings);

}  // namespace parallax
