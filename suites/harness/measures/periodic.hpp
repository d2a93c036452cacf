#pragma once

#include <cmath>

#include "base/errors.hpp"
#include "base/io/particle_arrays.hpp"

namespace parallax::suites {

/// The side of a snapshot's box. Throws RunError unless it is a cube with particles in it.
inline double cube_side(const io::ParticleSet& snapshot) {
  const auto& box = snapshot.header.box;
  if (!(box[0] > 0) || box[1] != box[0] || box[2] != box[0] || snapshot.particles.size() == 0) {
    throw RunError("this analysis needs particles in a periodic cube");
  }
  return box[0];
}

/// The index in [0, cells) of the cell that holds `coordinate`, which is in units of cells.
inline std::size_t wrapped_cell(double coordinate, int cells) {
  const long index = static_cast<long>(std::floor(coordinate)) % cells;
  return index < 0 ? index + cells : index;
}

}  // namespace parallax::suites
