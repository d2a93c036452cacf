#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "suites/harness/runner/analysis_file.hpp"
#include "suites/harness/runner/table.hpp"

namespace parallax::suites::analyse {

inline constexpr const char* kIndexFile = "analysis.json";

/// A snapshot, and what the engine wrote for it.
struct Analysed {
  std::filesystem::path snapshot;
  std::filesystem::path products;
  std::filesystem::path log;
};

/// All that an analysis and its drawing put into a folder.
std::vector<std::string> result_entries();

/// Orders the snapshots by time. Throws InputError if their units differ.
void order_by_time(std::vector<Analysed>& snapshots);

/// Moves the engine's files into `folder`, and writes the tables and the index there.
void write_results(const std::vector<Analysed>& snapshots, const std::string& build,
                   const std::vector<std::string>& settings, const std::filesystem::path& folder);

/// The tables that a snapshot's products give, by name, as docs/reference/analysis-files.md
/// describes them.
std::map<std::string, Columns> tables_of(const AnalysisFile& file);

}  // namespace parallax::suites::analyse
