#pragma once

#include "engine/ic/recipe.hpp"
#include "engine/io/snapshot.hpp"

namespace parallax::ic {

/// A displaced cubic lattice of type-1 particles. The one from lattice point (i, j, k) has the ID
/// 1 + (i n + j) n + k.
io::Snapshot generate(const Recipe& recipe);

void write_initial_conditions(const Recipe& recipe);

}  // namespace parallax::ic
