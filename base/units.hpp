#pragma once

#include <cmath>

namespace parallax {

/// Cgs values of a file's units of length, mass and velocity, factors of h apart.
struct UnitSystem {
  double length_cm;
  double mass_g;
  double velocity_cm_per_s;
};

inline constexpr double kKiloparsecCm = 3.085678e21;
inline constexpr double kKpcPerMpc = 1000.0;

/// kpc/h, 1e10 Msun/h and km/s with GADGET's constants, so that its files keep their meaning.
inline constexpr UnitSystem kEngineUnits{kKiloparsecCm, 1.989e43, 1e5};

/// In g/s: the unit of star formation rates, whatever the others.
inline constexpr double kSolarMassesPerYear = 1e-10 * kEngineUnits.mass_g / 3.15576e7;

/// Newton's constant, with GADGET-4's value in cgs.
constexpr double natural_gravity(const UnitSystem& units) {
  return 6.6738e-8 * units.mass_g /
         (units.length_cm * units.velocity_cm_per_s * units.velocity_cm_per_s);
}

inline constexpr double kGravity = natural_gravity(kEngineUnits);  // 43018.7

/// 100 h km/s/Mpc in engine units.
inline constexpr double kHubble = 0.1;

/// Rounds a ratio of units to a power of ten if it is within 0.1% of one, because codes round the
/// parsec and the solar mass differently.
inline double snapped_to_decade(double ratio) {
  const double decade = std::pow(10.0, std::round(std::log10(ratio)));
  return std::abs(ratio / decade - 1) < 1e-3 ? decade : ratio;
}

}  // namespace parallax
