#pragma once

#include <filesystem>
#include <string>

#include "suites/problems/scaling/summary.hpp"

namespace parallax::suites::scaling {

/// Writes points.csv, stages.csv and estimates.csv.
void write_summary_tables(const std::filesystem::path& folder, const Summary& summary);

/// A line for each point, for the terminal.
std::string overview_of(const Summary& summary);

}  // namespace parallax::suites::scaling
