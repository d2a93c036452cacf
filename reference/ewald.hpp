#pragma once

#include <cstddef>
#include <vector>

#include "reference/point_masses.hpp"

namespace parallax::reference {

/// Accelerations of the particles `targets` in a periodic box with its mean density removed, for
/// G = 1, good to about 1e-6. Positions may lie outside the box. The cost grows as the number of
/// sources times the square root of the number of targets.
std::vector<Vector> ewald_accelerations(const PointMasses& particles, const Vector& box,
                                        const std::vector<std::size_t>& targets);

}  // namespace parallax::reference
