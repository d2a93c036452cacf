#pragma once

#include <nlohmann/json.hpp>

#include "suites/problems/scaling/outcome.hpp"

namespace parallax::suites::scaling {

using Summary = nlohmann::ordered_json;

/// The `scaling` field of results.json, as docs/results-format.md describes it.
Summary summarise(const Plan& plan, const Outcomes& outcomes);

}  // namespace parallax::suites::scaling
