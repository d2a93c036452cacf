#pragma once

#include "engine/physics/subgrid/interstellar.hpp"

// These change the number or the places of particles, so they wait for a step that drifts and sorts
// anyway. The changes that they return are summed over all ranks.
namespace parallax::subgrid {

/// Appends the stars that gas has conceived.
Changes bear_stars(Particles& particles, const Clock& now, const Lineage& lineage);

/// Removes what black holes have swallowed.
Changes remove_swallowed(Particles& particles, const Clock& now);

/// Moves black holes to the centres that they have found.
void pin_black_holes(Particles& particles);

}  // namespace parallax::subgrid
