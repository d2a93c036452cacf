#pragma once

#include <filesystem>
#include <fstream>
#include <iterator>
#include <sstream>
#include <string>
#include <vector>

#include "base/errors.hpp"

namespace parallax::suites {

inline std::filesystem::path outside_file(const std::string& name) {
  return std::filesystem::path(PARALLAX_OUTSIDE_DATA) / name;
}

/// The rows of a table of numbers, without its comment lines.
inline std::vector<std::vector<double>> read_outside_rows(const std::string& name) {
  std::ifstream file(outside_file(name));
  std::vector<std::vector<double>> rows;
  for (std::string line; std::getline(file, line);) {
    if (line.empty() || line.front() == '#') continue;
    std::istringstream numbers(line);
    rows.emplace_back(std::istream_iterator<double>(numbers), std::istream_iterator<double>());
  }
  if (rows.empty()) throw RunError("{} is missing or empty", outside_file(name).string());
  return rows;
}

}  // namespace parallax::suites
