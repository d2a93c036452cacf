#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <string>
#include <vector>

#include "base/errors.hpp"
#include "suites/harness/verdicts/suite_result.hpp"

namespace parallax::suites {

/// A fresh folder that is removed with this object.
class ScratchFolder {
 public:
  ScratchFolder() {
    std::string name = testing::TempDir() + "parallax test-XXXXXX";
    if (mkdtemp(name.data()) == nullptr) throw RunError("cannot create {}", name);
    path_ = name;
  }
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

inline std::vector<std::string> failed_checks(const SuiteResult& result) {
  std::vector<std::string> names;
  for (const Check& check : result.checks) {
    if (!check.passed()) names.push_back(check.name);
  }
  return names;
}

}  // namespace parallax::suites
