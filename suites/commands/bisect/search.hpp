#pragma once

#include "suites/commands/bisect/finding.hpp"
#include "suites/commands/bisect/side.hpp"

namespace parallax::suites::bisect {

/// Runs both in spans that double, and narrows the first in which they part. With a tolerance of
/// zero it goes by their stages' hashes. Each is left with its checkpoint from before that step.
/// Throws RunError if both fail alike.
std::optional<Finding> find_first_difference(const Side& a, const Side& b, double tolerance);

}  // namespace parallax::suites::bisect
