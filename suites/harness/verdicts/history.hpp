#pragma once

#include <filesystem>

#include "suites/harness/runner/options.hpp"
#include "suites/harness/verdicts/suite_result.hpp"

namespace parallax::suites::regression {

/// Throws InputError unless it is a history, or can become one.
void require_history(const std::filesystem::path& file);

/// Judges the main run's time beside the earlier ones of the same problem on the same hardware, and
/// then adds it to the file. A result that has failed is left out.
void check_history(const std::filesystem::path& file, const SuiteOptions& options,
                   SuiteResult& result);

}  // namespace parallax::suites::regression
