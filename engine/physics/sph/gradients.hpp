#pragma once

#include "engine/physics/sph/passes.hpp"

namespace parallax::sph {

/// Sets the viscosity and conduction of the active gas from its gradients. If
/// `energy_gradients` is not empty, it gets the size of the energy's gradient, by particle.
void find_gradients(Passes& step, const Search& search, exec::View<float> energy_gradients);

}  // namespace parallax::sph
