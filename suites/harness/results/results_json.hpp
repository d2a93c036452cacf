#pragma once

#include <string>
#include <vector>

#include "suites/harness/runner/options.hpp"
#include "suites/harness/verdicts/suite_result.hpp"

namespace parallax::suites {

/// Where a suite's arrays lie, relative to results.json.
inline std::string arrays_file(const SuiteResult& result) { return result.name + "/arrays.hdf5"; }

/// True if there are results and all passed.
bool all_passed(const std::vector<SuiteResult>& results);

/// True if there are no results, or one failed.
bool any_failed(const std::vector<SuiteResult>& results);

/// The text of results.json, as docs/results-format.md describes it.
std::string to_json(const std::vector<SuiteResult>& results, const SuiteOptions& options);

}  // namespace parallax::suites
