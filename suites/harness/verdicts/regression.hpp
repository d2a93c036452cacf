#pragma once

#include <filesystem>

#include "suites/harness/runner/options.hpp"
#include "suites/harness/verdicts/suite_result.hpp"

// Two builds of one source move alike when the source changes. A baseline is what they gave before.
namespace parallax::suites::regression {

/// The file that is installed with the programs.
std::filesystem::path shipped_baselines();

/// Throws InputError unless it can be read.
void require_baselines(const std::filesystem::path& file);

/// Checks the result's baseline values against the file's for this suite, size, seed and number of
/// ranks. Returns whether the file has any.
bool check_baseline(const std::filesystem::path& file, const SuiteOptions& options,
                    SuiteResult& result);

/// Takes the baseline values of the results in `folder` into the file, which need not exist. Throws
/// InputError if any other check failed there.
void accept_baseline(const std::filesystem::path& folder, const std::string& reason,
                     const std::filesystem::path& file);

/// Throws InputError unless it is a history, or can become one.
void require_history(const std::filesystem::path& file);

/// Judges the main run's time beside the earlier ones of the same problem on the same hardware, and
/// then adds it to the file. A result that has failed is left out.
void check_history(const std::filesystem::path& file, const SuiteOptions& options,
                   SuiteResult& result);

}  // namespace parallax::suites::regression
