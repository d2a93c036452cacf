#pragma once

#include <map>
#include <string>
#include <vector>

#include "suites/harness/runner/run_output.hpp"
#include "suites/harness/verdicts/check.hpp"
#include "suites/problems/scaling/run_digest.hpp"

namespace parallax::suites::scaling {

/// Limits that the user states for a configuration of their own, by the name of the check.
using StatedLimits = std::map<std::string, double>;

/// Throws InputError for a name that has no such limit, or a value that is not positive.
void check_stated_limits(const StatedLimits& limits);

/// What a point's runs left to be judged.
struct Evidence {
  std::vector<RunDigest> repeats;
  RunOutput first;
};

/// The checks of a point against the truth and against its own repeats.
std::vector<Check> check_accuracy(const Evidence& point, const RunDigest& truth,
                                  const StatedLimits& limits);

/// Compares the motion of the sample with that in another point's run of the same particles.
Check check_trajectories(const RunDigest& point, const RunDigest& other);

}  // namespace parallax::suites::scaling
