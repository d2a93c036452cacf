#pragma once

#include "suites/harness/measures/compare/differences.hpp"
#include "suites/harness/verdicts/suite_result.hpp"

namespace parallax::suites::compare {

/// The least number of --noise runs. A itself may be one of them.
inline constexpr std::size_t kFewestNoiseRuns = 5;

/// Adds the statistics of both to the arrays. If there is `noise`, both must lie in its band, which
/// is never narrower than `tolerance`.
void judge_statistics(const Statistics& a, const Statistics& b,
                      const std::vector<Statistics>& noise, double tolerance, SuiteResult& result);

/// How a snapshot of the noise differs from A's.
struct NoiseRun {
  std::string name;
  Differences found;
};

/// For each field, compares B's distance from A with those of the `noise` runs. `moments` calls
/// share the false alarms, and `prefix` tells their checks apart. Returns the fields of many
/// particles whose limits are too wide to pass. Throws InputError for a run that is of another
/// problem than A, or much farther from it than the others.
std::vector<std::string> judge_fields(const Differences& b, const std::vector<NoiseRun>& noise,
                                      const std::string& prefix, std::size_t moments,
                                      SuiteResult& result);

/// Adds a check that fails if those fields of the last snapshot include positions, velocities,
/// masses or energies, and no statistic stands in for them.
void check_power(const std::vector<std::string>& too_wide, SuiteResult& result);

}  // namespace parallax::suites::compare
