#pragma once

#include "suites/compare/differences.hpp"
#include "suites/harness/suite_result.hpp"
#include "suites/launch/engines.hpp"

namespace parallax::suites::compare {

inline constexpr const char* kResultName = "compare";

struct Request {
  std::filesystem::path a, b;  ///< Snapshots, or folders of runs.
  std::vector<std::filesystem::path> noise;
  std::vector<std::string> fields;     ///< Empty for all.
  std::vector<int> types;              ///< Likewise.
  std::vector<std::string> overrides;  ///< For the analysis.
  double tolerance = kRoundingTolerance;
  std::filesystem::path out;
  bool overwrite = false;
};

/// The snapshots of a request.
struct Inputs {
  std::vector<std::filesystem::path> a, b;
  std::vector<std::vector<std::filesystem::path>> noise;  ///< Run by run.

  /// Throws InputError for what is missing, and for too few runs of noise.
  static Inputs of(const Request& request);
};

/// The CPU build of `engines` analyses the snapshots. Throws InputError for one that cannot be
/// read, and for a selection that leaves nothing.
SuiteResult judge(const Request& request, const Inputs& inputs, const Engines& engines);

}  // namespace parallax::suites::compare
