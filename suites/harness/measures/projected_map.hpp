#pragma once

#include <array>
#include <vector>

#include "base/io/particle_arrays.hpp"

namespace parallax::suites {

/// The default kernel is near a Gaussian. Its support is so many standard deviations along an axis.
inline constexpr double kDeviationsPerSupport = 4.416;

/// A cube within a periodic box, seen along z on `pixels` by `pixels` pixels.
struct MapFrame {
  std::array<double, 3> centre;
  double width;
  int pixels;
};

/// Mass per unit area by cloud-in-cell assignment, in rows of constant y.
std::vector<double> project_mass(const io::ParticleSet& snapshot, const MapFrame& frame);

/// The same for the gas, with each particle spread over its support.
std::vector<double> project_gas(const io::ParticleSet& snapshot, const MapFrame& frame);

/// The sum of |map - reference| over the sum of `reference`. NaN for an empty comparison.
double map_difference(const std::vector<double>& map, const std::vector<double>& reference);

}  // namespace parallax::suites
