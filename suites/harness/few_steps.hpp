#pragma once

#include "base/io/particle_arrays.hpp"
#include "suites/harness/common_checks.hpp"

// Chaos hides a small fault in a whole run, but has no time to in a few steps.
namespace parallax::suites {

/// Restarts both builds from the checkpoint at the end of `evolved`, which is a run of `problem`
/// with expansion, and compares them at the scale factor `end`.
void check_few_steps(const Engines& engines, const Problem& problem, const RunOutput& evolved,
                     double end, SuiteResult& result);

/// That comparison. All snapshots are in the order of their IDs.
void compare_few_steps(const io::ParticleSet& start, const PerBuild<io::ParticleSet>& ends,
                       SuiteResult& result);

}  // namespace parallax::suites
