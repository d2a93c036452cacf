#pragma once

#include <filesystem>
#include <optional>

namespace parallax::suites {

/// The first interpreter that can import what the report needs: $PARALLAX_PYTHON alone if it is
/// set, and otherwise each python3 on PATH and then the system's.
std::optional<std::filesystem::path> find_report_python();

/// Draws the pages and figures of the suites or the analysis in `folder`. Throws InputError if the
/// results cannot be read, and RunError for any other failure.
void draw_report(const std::filesystem::path& python, const std::filesystem::path& folder,
                 const std::filesystem::path& out);

}  // namespace parallax::suites
