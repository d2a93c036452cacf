#pragma once

#include <map>
#include <string>

#include "suites/harness/runner/analysis_file.hpp"
#include "suites/harness/runner/table.hpp"

namespace parallax::suites::analyse {

/// The tables that a snapshot's products give, by name, as docs/analysis.md describes them.
std::map<std::string, Columns> tables_of(const AnalysisFile& file);

}  // namespace parallax::suites::analyse
