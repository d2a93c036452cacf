#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "suites/harness/runner/options.hpp"
#include "suites/harness/verdicts/suite_result.hpp"

// The files of a folder of results: results.json, junit.xml, the arrays and the report.
namespace parallax::suites {

/// Where a suite's arrays lie, relative to results.json.
inline std::string arrays_file(const SuiteResult& result) { return result.name + "/arrays.hdf5"; }

/// True if there are results and all passed.
bool all_passed(const std::vector<SuiteResult>& results);

/// True if there are no results, or one failed.
bool any_failed(const std::vector<SuiteResult>& results);

/// The text of results.json, as docs/reference/results-format.md describes it.
std::string to_json(const std::vector<SuiteResult>& results, const SuiteOptions& options);

/// The results as JUnit XML, with one test case for each check.
std::string to_junit(const std::vector<SuiteResult>& results);

/// Writes one HDF5 dataset for each array, at its path.
void write_arrays(const std::filesystem::path& file, const std::map<std::string, Array>& arrays);

/// The first interpreter that can import what the report needs: $PARALLAX_PYTHON alone if it is
/// set, and otherwise each python3 on PATH and then the system's.
std::optional<std::filesystem::path> find_report_python();

/// Draws the pages and figures of the suites or the analysis in `folder`. Throws InputError if the
/// results cannot be read, and RunError for any other failure.
void draw_report(const std::filesystem::path& python, const std::filesystem::path& folder,
                 const std::filesystem::path& out);

}  // namespace parallax::suites
