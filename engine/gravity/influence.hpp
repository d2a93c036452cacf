#pragma once

#include <cstdint>

#include "engine/exec/buffer.hpp"
#include "engine/exec/mesh_layout.hpp"

namespace parallax::gravity {

enum class MeshForce : std::uint8_t {
  kLongRange,    ///< The part beyond the force split, with the optimal influence function.
  kDeconvolved,  ///< All of it: 1 / k^2 over the windows of the deposit and the interpolation.
  kPlain,        ///< All of it: 1 / k^2.
};

/// The mesh's Green's function, in units of the longest cell side squared. It is even in each wave
/// number, so only an octant is stored: (x (ny / 2 + 1) + y) (nz / 2 + 1) + z.
exec::Buffer<float> influence_function(Vec3i cells, Vec3d cell_size, MeshForce force);

}  // namespace parallax::gravity
