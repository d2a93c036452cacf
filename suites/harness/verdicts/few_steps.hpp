#pragma once

#include "base/io/particle_arrays.hpp"
#include "suites/harness/runner/runs.hpp"
#include "suites/harness/verdicts/suite_result.hpp"

// Chaos hides a small fault in a whole run, but it has no time to act in a few steps. For each
// quantity these add the checks NAME.QUANTITY, on the 99th percentile, and NAME.QUANTITY_worst.
namespace parallax::suites {

/// Compares two short runs from one snapshot. Where a difference exceeds its fixed limit, an
/// ensemble of those runs shows whether rounding alone can explain it.
void check_few_steps(const std::string& name, const Runs& replay, std::uint32_t seed,
                     SuiteResult& result);

/// Restarts both builds from the checkpoint at the end of the CPU run, and compares them at `end`.
/// A checkpoint cannot be perturbed, so the limits are fixed, and suit clustered matter only.
void check_few_steps_from_checkpoint(const std::string& name, const Runs& runs, double end,
                                     SuiteResult& result);

/// The comparison with fixed limits. All snapshots are in the order of their IDs.
void compare_few_steps(const std::string& name, const io::ParticleSet& start,
                       const PerBuild<io::ParticleSet>& ends, SuiteResult& result);

}  // namespace parallax::suites
