#pragma once

#include <cstdint>

#include "suites/harness/runner/launch/site.hpp"
#include "suites/harness/runner/outside/code_file.hpp"

namespace parallax::suites {

struct SuiteOptions {
  std::string size = "smoke";
  std::uint32_t seed = 1;
  int repeats = 3;                        ///< Timed runs of each build, where a speedup is earned.
  std::optional<int> ranks{}, threads{};  ///< As far as the user chose them.
  Site site{};
  std::vector<std::string> cases{};         ///< The cases to run, by name. Empty for all.
  std::optional<outside::CodeFile> code{};  ///< Runs in place of the engine.
  std::map<std::string, double> limits{};   ///< For that code.
};

}  // namespace parallax::suites
