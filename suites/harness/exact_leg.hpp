#pragma once

#include "suites/harness/common_checks.hpp"

namespace parallax::suites {

/// Runs `problem` on both builds in exact mode, and demands the same bits in every field of every
/// snapshot and in the logs. The suite's timed runs, if it has any, must be of this problem.
void check_exact_leg(const Engines& engines, const Problem& problem, SuiteResult& result);

}  // namespace parallax::suites
