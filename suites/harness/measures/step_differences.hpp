#pragma once

#include "base/io/particle_arrays.hpp"

namespace parallax::suites {

/// The relative differences of one quantity between two runs, one for each particle that has it.
struct StepDifferences {
  std::string name, words;
  std::vector<double> values{};
};

/// Compares the ends of two short runs from `start`. All three are in the order of their IDs.
/// A kick's error is relative to the momentum that the particle has gained, plus 1% of what it has.
/// Where forces are `balanced`, as on a lattice, many particles gain nothing but rounding errors,
/// so the rms gain of all is added. Throws RunError if particles differ or nothing has changed.
std::vector<StepDifferences> step_differences(const io::ParticleSet& start,
                                              const io::ParticleSet& reference,
                                              const io::ParticleSet& other, bool balanced);

}  // namespace parallax::suites
