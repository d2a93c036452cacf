#pragma once

#include <string>
#include <vector>

#include "suites/harness/runner/build.hpp"
#include "suites/harness/verdicts/suite_result.hpp"

namespace parallax::suites::gas {

/// The L1 errors of one variable, from the coarsest run to the finest.
struct ErrorSeries {
  std::string variable;
  std::vector<double> resolutions{};
  std::vector<double> errors{};
};

/// Demands that the error falls from the first run to the last at least as resolution^-`order`.
void check_convergence(const std::string& problem, Build build, const ErrorSeries& series,
                       const Limit& order, SuiteResult& result);

}  // namespace parallax::suites::gas
