#pragma once

#include "engine/physics/sph/passes.hpp"

namespace parallax::sph {

/// Sets the acceleration of the active gas, and the rates of its energy and field.
void find_forces(Passes& step, const Search& search);

}  // namespace parallax::sph
