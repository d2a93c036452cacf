#pragma once

#include <gtest/gtest.h>

#include "base/errors.hpp"
#include "suites/harness/runner/files/temporary_folder.hpp"
#include "suites/harness/verdicts/suite_result.hpp"

namespace parallax::suites {

/// A fresh folder that is removed with this object. Its name has a space, as a user's may.
class ScratchFolder {
 public:
  ScratchFolder() { std::filesystem::create_directory(path_); }

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  TemporaryFolder parent_{testing::TempDir()};
  std::filesystem::path path_ = parent_.path() / "parallax test";
};

inline std::vector<std::string> failed_checks(const SuiteResult& result) {
  std::vector<std::string> names;
  for (const Check& check : result.checks) {
    if (!check.passed()) names.push_back(check.name);
  }
  return names;
}

}  // namespace parallax::suites
