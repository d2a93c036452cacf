#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "suites/harness/runner/launch/launcher.hpp"

namespace parallax::suites::analyse {

struct Request {
  std::vector<std::filesystem::path> inputs;
  std::filesystem::path out;
  std::vector<std::string> products;   ///< Empty for the engine's choice.
  std::vector<std::string> overrides;  ///< KEY=VALUE.
  std::string build = "cpu";
  bool overwrite = false;
};

/// Runs the `engine` on each snapshot, and writes all results but the figures and the page.
/// Earlier results stay as they are unless the engine succeeds on every snapshot.
void analyse_snapshots(const Request& request, const Launcher& launcher, const Command& engine);

}  // namespace parallax::suites::analyse
