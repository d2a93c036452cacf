#pragma once

#include "base/volume.hpp"

namespace parallax {

inline constexpr double kHydrogenFraction = 0.76;  ///< Of primordial gas, by mass.

/// What the engine stores for gas, per unit of the physical value that a file has.
struct GasUnits {
  double energy = 1;
  double field = 1;  ///< Of a^2 B, where mu0 = 1.

  static GasUnits at(const Volume& volume, double gamma, double a);
};

/// Per mass and in the engine's units, of primordial gas that is ionised above 1e4 K.
double internal_energy_at(double kelvin, double gamma);

}  // namespace parallax
