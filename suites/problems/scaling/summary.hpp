#pragma once

#include <filesystem>
#include <nlohmann/json.hpp>
#include <string>

#include "suites/problems/scaling/outcome.hpp"

namespace parallax::suites::scaling {

using Summary = nlohmann::ordered_json;

/// The `scaling` field of results.json, as docs/reference/results-format.md describes it.
Summary summarise(const Plan& plan, const Outcomes& outcomes);

/// Writes points.csv, stages.csv and estimates.csv.
void write_summary_tables(const std::filesystem::path& folder, const Summary& summary);

/// A line for each point, for the terminal.
std::string overview_of(const Summary& summary);

}  // namespace parallax::suites::scaling
