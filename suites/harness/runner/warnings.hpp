#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace parallax::suites {

struct Warning {
  std::string text;
  std::vector<std::string> runs;  ///< Those that gave it. Empty for one of the harness's own.
};

/// Each text once, in the order in which they first came.
class Warnings {
 public:
  void add(const std::string& text, const std::string& run = "");
  void add_all(const std::vector<std::string>& texts, const std::string& run = "");

  /// Takes the warnings from a log, for work that leaves no run.json. A missing log has none.
  void add_from_log(const std::filesystem::path& log, const std::string& run);

  [[nodiscard]] const std::vector<Warning>& list() const { return list_; }

 private:
  std::vector<Warning> list_;
};

}  // namespace parallax::suites
