#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "base/hdf5.hpp"

namespace parallax::suites {

/// What `--analyse` wrote for one snapshot. Whatever is asked for and missing throws.
class AnalysisFile {
 public:
  explicit AnalysisFile(const std::filesystem::path& path);

  /// Whether there is a group or dataset at `path`, such as "Group/GroupPos".
  [[nodiscard]] bool has(const std::string& path) const { return root_.has(path); }

  [[nodiscard]] std::size_t rows(const std::string& path) const;

  /// A whole dataset, row after row.
  template <class T = double>
  [[nodiscard]] std::vector<T> values(const std::string& path) const {
    std::vector<T> all(size(path));
    if (!all.empty()) root_.open(path).read_rows(0, rows(path), all.data());
    return all;
  }

  [[nodiscard]] std::vector<double> attribute(const std::string& group,
                                              const std::string& name) const;
  [[nodiscard]] double number(const std::string& group, const std::string& name) const {
    return attribute(group, name).front();
  }

  [[nodiscard]] bool has_cosmology() const;

 private:
  [[nodiscard]] std::size_t size(const std::string& path) const;

  std::filesystem::path path_;
  hdf5::Object root_;
};

}  // namespace parallax::suites
