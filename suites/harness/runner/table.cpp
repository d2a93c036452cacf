#include "suites/harness/runner/table.hpp"

#include <fmt/format.h>

#include <charconv>
#include <fstream>
#include <sstream>

#include "base/errors.hpp"
#include "base/io/csv_log.hpp"
#include "suites/harness/runner/files/own_files.hpp"

namespace parallax::suites {
namespace {

std::vector<std::string> cells_of(const std::string& line) {
  std::vector<std::string> cells;
  std::istringstream stream(line);
  for (std::string cell; std::getline(stream, cell, ',');) cells.push_back(cell);
  return cells;
}

}  // namespace

const std::vector<double>& Table::column(const std::string& name) const {
  const auto found = columns.find(name);
  if (found == columns.end() || found->second.empty()) {
    throw RunError("the engine's log has no values of '{}'", name);
  }
  return found->second;
}

Table read_table(const std::filesystem::path& path) {
  std::ifstream file(path);
  std::string line;
  if (!std::getline(file, line) || line != "# format_version 1" || !std::getline(file, line)) {
    throw RunError("{} is missing, or is not a table of format version 1", path.string());
  }
  const std::vector<std::string> names = cells_of(line);
  Table table;
  while (std::getline(file, line)) {
    const std::vector<std::string> cells = cells_of(line);
    if (cells.size() != names.size()) throw RunError("{} has an incomplete row", path.string());
    for (std::size_t i = 0; i < cells.size(); ++i) {
      const char* end = cells[i].data() + cells[i].size();
      const auto parsed =
          std::from_chars(cells[i].data(), end, table.columns[names[i]].emplace_back());
      if (parsed.ec != std::errc() || parsed.ptr != end) {
        throw RunError("{}: '{}' is not a number", path.string(), cells[i]);
      }
    }
  }
  return table;
}

void write_csv(const std::filesystem::path& path, const std::vector<std::string>& names,
               const std::vector<std::vector<std::string>>& rows) {
  const OwnFile own(path);
  io::CsvLog file(path, fmt::format("{}", fmt::join(names, ",")), 0);
  for (const auto& row : rows) file.add(fmt::format("{}", fmt::join(row, ",")));
}

void write_table(const std::filesystem::path& path, const Columns& columns) {
  std::vector<std::string> names;
  std::vector<std::vector<std::string>> rows(columns.at(0).second.size());
  for (const auto& [name, values] : columns) {
    names.push_back(name);
    for (std::size_t row = 0; row < rows.size(); ++row)
      rows[row].push_back(fmt::format("{:.10g}", values.at(row)));
  }
  write_csv(path, names, rows);
}

}  // namespace parallax::suites
