#pragma once

#include "suites/commands/bisect/finding.hpp"
#include "suites/commands/bisect/side.hpp"

namespace parallax::suites::bisect {

/// Runs both sides for spans that double, and narrows the first span in which they differ. With a
/// tolerance of zero it compares their stages' hashes. Each side keeps its checkpoint from before
/// that step. Throws RunError if both fail alike.
std::optional<Finding> find_first_difference(const Side& a, const Side& b, double tolerance);

}  // namespace parallax::suites::bisect
