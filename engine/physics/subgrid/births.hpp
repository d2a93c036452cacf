#pragma once

#include "engine/physics/subgrid/interstellar.hpp"

// What changes the number or the places of particles, and so waits until they are drifted and
// sorted anyway. The changes are of all ranks.
namespace parallax::subgrid {

/// Appends the stars that gas has conceived.
Changes bear_stars(Particles& particles, const Instant& now, const Lineage& lineage);

/// Removes what black holes have swallowed.
Changes remove_husks(Particles& particles, const Instant& now);

/// Moves black holes to the centres that they have found.
void pin_black_holes(Particles& particles);

}  // namespace parallax::subgrid
