#pragma once

#include <string>
#include <vector>

#include "suites/harness/verdicts/suite_result.hpp"

namespace parallax::suites {

/// The results as JUnit XML, with one test case for each check.
std::string to_junit(const std::vector<SuiteResult>& results);

}  // namespace parallax::suites
