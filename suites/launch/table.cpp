#include "suites/launch/table.hpp"

#include <fmt/format.h>

#include <charconv>
#include <fstream>
#include <sstream>

#include "base/errors.hpp"
#include "suites/launch/text_file.hpp"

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

void write_table(const std::filesystem::path& path, const Columns& columns) {
  std::string text = "# format_version 1\n";
  for (const auto& column : columns) text += column.first + ',';
  text.back() = '\n';
  for (std::size_t row = 0; row < columns.at(0).second.size(); ++row) {
    for (const auto& column : columns) {
      fmt::format_to(std::back_inserter(text), "{:.10g},", column.second.at(row));
    }
    text.back() = '\n';
  }
  write_text_file(path, text);
}

}  // namespace parallax::suites
