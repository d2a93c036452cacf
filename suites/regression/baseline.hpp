#pragma once

#include <filesystem>

#include "suites/harness/suite.hpp"

// Two builds of one source move alike when the source changes. A baseline is what they gave before.
namespace parallax::suites::regression {

/// The file that is installed with the programs.
std::filesystem::path shipped_baselines();

/// Throws InputError unless it can be read.
void require_baselines(const std::filesystem::path& file);

/// Adds a landmark for each of the result's checks that chaos does not reach, and then checks all
/// its landmarks against the file's, if that has any for this suite, size, seed and number of
/// ranks.
/// Returns whether it has.
bool check_baseline(const std::filesystem::path& file, const SuiteOptions& options,
                    SuiteResult& result);

/// Takes the landmarks of the results in `folder` into the file, which need not exist. Throws
/// InputError if any other check failed there.
void accept_baseline(const std::filesystem::path& folder, const std::string& reason,
                     const std::filesystem::path& file);

}  // namespace parallax::suites::regression
