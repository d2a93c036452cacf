#pragma once

#include "suites/harness/ensemble.hpp"

namespace parallax::suites::compare {

/// Adds the statistics of both to the arrays. If there is `noise`, B must lie in its band, which is
/// never narrower than `tolerance`.
void judge_statistics(const Statistics& a, const Statistics& b,
                      const std::vector<Statistics>& noise, double tolerance, SuiteResult& result);

}  // namespace parallax::suites::compare
