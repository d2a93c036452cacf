#pragma once

#include "suites/compare/differences.hpp"
#include "suites/harness/ensemble.hpp"

namespace parallax::suites::compare {

/// A may be one of them.
inline constexpr std::size_t kFewestNoiseRuns = 5;

/// Adds the statistics of both to the arrays. If there is `noise`, both must lie in its band, which
/// is never narrower than `tolerance`.
void judge_statistics(const Statistics& a, const Statistics& b,
                      const std::vector<Statistics>& noise, double tolerance, SuiteResult& result);

/// Of each field, how far B is from A beside how far the runs of `noise` are. `moments`
/// calls share the false alarms, and `prefix` tells their checks apart.
void judge_fields(const Differences& b, const std::vector<Differences>& noise, double tolerance,
                  const std::string& prefix, std::size_t moments, SuiteResult& result);

}  // namespace parallax::suites::compare
