#pragma once

#include "base/io/particle_arrays.hpp"
#include "engine/ic/band.hpp"
#include "engine/ic/resolve.hpp"
#include "engine/ic/zoom.hpp"

namespace parallax::ic {

/// This rank's particles, on the host. The dark matter from lattice point (i, j, k) has the ID
/// 1 + (i n + j) n + k, and the gas n^3 more.
io::ParticleSet generate(const Recipe& recipe);

/// Generates the particles from a given initial linear density contrast with the recipe's support.
io::ParticleSet generate(const Recipe& recipe, const Band& density);

/// Writes the IC piece by piece, and its evidence beside it. For a zoom it first calls `trace`
/// with the resolved recipe.
void write_initial_conditions(const Recipe& given, TracedHalo (*trace)(const Recipe&));

}  // namespace parallax::ic
