#pragma once

#include <functional>
#include <span>

#include "engine/particles/particles.hpp"

namespace parallax::fields {

/// The mesh of a periodic frame with `cells` along its longest side. The other sides get cells at
/// most as long. Throws InputError for an open frame, or a number that is odd or out of range.
Vec3i density_cells(const Frame& frame, int cells);

/// Visits this rank's planes of the comoving mass density, as plane[y * nz + z]. Cell 0 starts at
/// the frame's origin.
void for_each_density_plane(const Particles& particles, int cells,
                            const std::function<void(int x, std::span<const float> plane)>& visit);

}  // namespace parallax::fields
