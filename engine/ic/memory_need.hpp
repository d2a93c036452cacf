#pragma once

#include "engine/ic/recipe.hpp"

namespace parallax::ic {

/// Throws InputError unless a resolved recipe's finest lattice fits. A zoom's parent run is not
/// counted.
void require_memory(const Recipe& recipe);

}  // namespace parallax::ic
