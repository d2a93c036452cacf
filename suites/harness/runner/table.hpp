#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <utility>
#include <vector>

namespace parallax::suites {

/// The named columns of numbers in one of the engine's logs.
struct Table {
  std::map<std::string, std::vector<double>> columns;

  /// Throws RunError if the column is missing or has no rows.
  [[nodiscard]] const std::vector<double>& column(const std::string& name) const;
};

/// Reads comma-separated numbers below a version line and a header line.
Table read_table(const std::filesystem::path& path);

/// Named columns of one length, in their order.
using Columns = std::vector<std::pair<std::string, std::vector<double>>>;

/// Writes a version line, a header line and the rows. All tables of the harness go through it.
void write_csv(const std::filesystem::path& path, const std::vector<std::string>& names,
               const std::vector<std::vector<std::string>>& rows);

/// Writes what `read_table` reads.
void write_table(const std::filesystem::path& path, const Columns& columns);

}  // namespace parallax::suites
