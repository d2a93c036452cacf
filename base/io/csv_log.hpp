#pragma once

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <string>

namespace parallax::io {

/// A table that reaches the disk row by row, so that it can be read during the run.
class CsvLog {
 public:
  /// Goes on after the first `kept_bytes` of an earlier table, or its last whole row.
  CsvLog(std::filesystem::path path, const std::string& header, std::uint64_t kept_bytes);

  /// Makes the rows so far safe, and returns their bytes.
  std::uint64_t secure();
  void add(const std::string& row);

 private:
  std::filesystem::path path_;
  std::ofstream file_;
};

}  // namespace parallax::io
