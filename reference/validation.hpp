#pragma once

#include <cstddef>
#include <stdexcept>
#include <vector>

#include "reference/point_masses.hpp"

namespace parallax::reference {

/// Throws unless every particle has a mass and a softening and every target exists.
inline void validate(const PointMasses& particles, const std::vector<std::size_t>& targets) {
  const std::size_t count = particles.positions.size();
  if (particles.masses.size() != count || particles.softenings.size() != count) {
    throw std::invalid_argument("every position needs a mass and a softening");
  }
  for (const std::size_t target : targets) {
    if (target >= count) throw std::invalid_argument("a target is not among the particles");
  }
}

}  // namespace parallax::reference
