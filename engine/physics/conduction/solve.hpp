#pragma once

#include "engine/physics/conduction/exchange.hpp"

namespace parallax::conduction {

/// Of all ranks.
struct Outcome {
  int iterations = 0;
  double residual = 0;   ///< The greatest, over its particle's energy. NaN after an overflow.
  double imbalance = 0;  ///< The heat that rounding made or lost, over all heat.
};

/// Gives the gas the energies of one backward Euler step, found by conjugate gradients with a
/// diagonal preconditioner (Petkova & Springel 2009). All ranks call it together.
Outcome solve(sph::Passes& step, Exchange& exchange, const ConductionConfig& config);

}  // namespace parallax::conduction
