#pragma once

#include "engine/integrator/step.hpp"
#include "engine/physics/subgrid/fields.hpp"

namespace parallax::subgrid {

/// A black hole keeps to the bin that its last update has asked for.
struct StepLimit {
  Records<const BlackHoleState> holes;

  static StepLimit at(const run::Step& step) { return {step.particles.view<BlackHoleState>()}; }

  PARALLAX_KERNEL int operator()(LocalIndex i, int type) const {
    return type == kBlackHoleType && !holes.empty() ? static_cast<int>(holes[i].bin) : 0;
  }
};

}  // namespace parallax::subgrid
