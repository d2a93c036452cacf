#pragma once

#include "engine/fof/components.hpp"
#include "engine/physics/subgrid/baryons.hpp"

namespace parallax::subgrid {

struct SeedRules {
  fof::Linking linking;
  double halo_mass, seed_mass;
};

/// In each friends-of-friends group that is heavy enough and has no black hole, the densest gas
/// particle becomes one; of two as dense, the lower ID. All particles must be in step and with
/// their owners. The changes are of all ranks.
Changes seed_black_holes(Particles& particles, const Clock& now, const domain::Owners& owners,
                         const SeedRules& rules);

}  // namespace parallax::subgrid
