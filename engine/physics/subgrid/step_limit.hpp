#pragma once

#include "engine/integrator/step.hpp"

namespace parallax::subgrid {

/// A black hole keeps to the bin that its last update has asked for.
struct StepLimit {
  exec::View<const BaryonState> baryons;

  static StepLimit at(const run::Step& step) { return {step.particles.baryons.view()}; }

  PARALLAX_KERNEL int operator()(LocalIndex i, int type) const {
    return type == kBlackHoleType && baryons.size() > 0 ? static_cast<int>(baryons[i].hole.bin) : 0;
  }
};

}  // namespace parallax::subgrid
