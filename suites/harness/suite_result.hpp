#pragma once

#include <functional>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "suites/analysis/performance.hpp"
#include "suites/harness/check.hpp"

namespace parallax::suites {

/// Numbers for the report's figures: a list, or a matrix stored by rows.
struct Array {
  std::vector<double> values;
  std::size_t columns = 0;  ///< Zero for a list.
};

/// All that one suite found.
struct SuiteResult {
  std::string name;
  std::vector<std::pair<std::string, std::string>> setup;  ///< The problem, in words.
  std::vector<Check> checks;
  std::map<std::string, Array> arrays;  ///< By path, such as "maps/box/cpu".
  TimedRuns timed_runs;

  void add_check(std::string check_name, std::string description, double value, Limit limit);
  void add_array(const std::string& path, std::vector<double> values, std::size_t columns = 0);

  /// Runs one part of the suite. If it throws, that becomes a failed check and the suite goes on.
  void attempt(const std::string& part, const std::function<void()>& body);

  /// Keeps a run for the performance comparison. The first of each build also gives the report
  /// its provenance and its steps.
  void add_timed_run(Build build, const RunOutput& run);

  /// True if there are checks and all passed.
  [[nodiscard]] bool passed() const;
};

}  // namespace parallax::suites
