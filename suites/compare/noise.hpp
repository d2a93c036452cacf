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

/// How a snapshot of the noise differs from A's.
struct NoiseRun {
  std::string name;
  Differences found;
};

/// Of each field, how far B is from A beside how far the runs of `noise` are. `moments` calls share
/// the false alarms, and `prefix` tells their checks apart. Throws InputError for a run that is of
/// another problem than A, or much farther from it than the others.
void judge_fields(const Differences& b, const std::vector<NoiseRun>& noise,
                  const std::string& prefix, std::size_t moments, SuiteResult& result);

/// Checks whose limits are too wide have been skipped. This adds one that fails, if none is left
/// for the positions, the velocities, the masses or the energies of the last snapshot.
void check_power(SuiteResult& result);

}  // namespace parallax::suites::compare
