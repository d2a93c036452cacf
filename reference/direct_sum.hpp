#pragma once

#include <cstddef>
#include <vector>

#include "reference/point_masses.hpp"

namespace parallax::reference {

/// Accelerations of the particles `targets` with open boundaries, for G = 1.
std::vector<Vector> direct_accelerations(const PointMasses& particles,
                                         const std::vector<std::size_t>& targets);

/// The sum over distinct pairs, without the particles' self-energy, for G = 1.
double direct_potential_energy(const PointMasses& particles);

}  // namespace parallax::reference
