#pragma once

#include "suites/harness/common_checks.hpp"

namespace parallax::suites::cluster {

/// That a run with all subgrid physics has used each model, and can account for its mass, each
/// element and its energy. Adds its histories to the arrays.
void check_budgets(const std::filesystem::path& ic, const RunOutput& run, Build build,
                   SuiteResult& result);

/// That the subgrid stages of a run on a device have left the particles there.
void check_subgrid_transfers(const RunOutput& run, SuiteResult& result);

}  // namespace parallax::suites::cluster
