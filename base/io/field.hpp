#pragma once

#include <cstddef>

#include "base/units.hpp"

namespace parallax::io {

/// The powers of a, h and the three base units that make a dataset's values physical.
struct Units {
  const char* words = "";  ///< For the manual.
  double a = 0, h = 0, length = 0, mass = 0, velocity = 0;
  double factor = 1;  ///< Further, to cgs.
};

namespace units {
inline constexpr Units kNone{};
inline constexpr Units kLength{"comoving kpc/h", 1, -1, 1, 0, 0};
inline constexpr Units kVelocity{"km/s", 0.5, 0, 0, 0, 1};
inline constexpr Units kMass{"1e10 Msun/h", 0, -1, 0, 1, 0};
inline constexpr Units kTime{"kpc/h per km/s", 0, -1, 1, 0, -1};
inline constexpr Units kEnergyPerMass{"(km/s)²", 0, 0, 0, 0, 2};
inline constexpr Units kAcceleration{"(km/s)² per kpc/h", 0, 1, -1, 0, 2};
inline constexpr Units kDensity{"comoving 1e10 Msun/h per (kpc/h)³", -3, 2, -3, 1, 0};
inline constexpr Units kMassPerTime{"1e10 Msun/h per unit of time", 0, 0, -1, 1, 1};
inline constexpr Units kSolarRate{.words = "Msun / yr", .factor = kSolarMassesPerYear};
inline constexpr Units kGauss{"gauss"};
inline constexpr Units kGaussPerLength{"gauss per comoving kpc/h", -1, 1, -1, 0, 0};

/// A date is a scale factor in a universe that expands, and otherwise a time.
constexpr Units date(bool expands) {
  Units units = expands ? kNone : kTime;
  units.words = "scale factor, or kpc/h per km/s";
  return units;
}
}  // namespace units

/// A dataset of a snapshot, with a row for each particle of a type.
struct Field {
  const char* name;
  std::size_t columns;
  Units units;
};

struct TypedField {
  int type;
  Field field;
};

}  // namespace parallax::io
