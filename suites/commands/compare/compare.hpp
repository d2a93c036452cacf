#pragma once

#include "suites/commands/compare/runs.hpp"
#include "suites/harness/measures/compare/differences.hpp"
#include "suites/harness/runner/runner.hpp"
#include "suites/harness/verdicts/suite_result.hpp"

namespace parallax::suites::compare {

inline constexpr const char* kResultName = "compare";

struct Request {
  std::filesystem::path a, b;  ///< Snapshots, or folders of runs.
  std::vector<std::filesystem::path> noise;
  CriteriaOptions criteria;
  std::vector<std::string> overrides;  ///< For the analysis.
  std::filesystem::path out;
  bool overwrite = false;
};

/// A request that has been checked.
struct Inputs {
  Criteria criteria;
  Declarations declared;
  Run a, b;
  std::vector<Run> noise;

  /// Throws InputError for a bad option, for what is missing, and for too few runs of noise.
  static Inputs of(const Request& request);

  /// One file of each snapshot.
  [[nodiscard]] std::vector<std::filesystem::path> files() const;
};

/// The CPU build of `runner` analyses the snapshots. Throws InputError for one that cannot be
/// read, for a selection that leaves nothing, and for a --noise run of another problem.
SuiteResult judge(const Request& request, const Inputs& inputs, const Runner& runner);

}  // namespace parallax::suites::compare
