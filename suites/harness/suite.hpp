#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "suites/harness/suite_result.hpp"
#include "suites/launch/engines.hpp"
#include "suites/launch/site.hpp"

namespace parallax::suites {

struct SuiteOptions {
  std::string size = "smoke";
  std::uint32_t seed = 1;
  int repeats = 3;                        ///< Timed runs of each build, where a speedup is earned.
  std::optional<int> ranks{}, threads{};  ///< As far as the user chose them.
  Site site{};
  std::vector<std::string> cases{};        ///< The problems to run, by name. Empty for all.
  std::optional<outside::Code> code{};     ///< Runs in place of the engine.
  std::map<std::string, double> limits{};  ///< For that code.
};

/// A standard problem, with the checks that judge both builds on it.
class Suite {
 public:
  virtual ~Suite() = default;

  [[nodiscard]] virtual std::string name() const = 0;

  /// Throws InputError if the suite cannot run here with these options. Does no work.
  virtual void validate(const SuiteOptions& options) const = 0;

  /// Whether it reads `SuiteOptions::cases`. If so, `validate` rejects names that it lacks.
  [[nodiscard]] virtual bool has_cases() const { return false; }

  [[nodiscard]] virtual bool drives_outside_codes() const { return true; }

  /// Whether it skips runs on ranks that cannot be started. Otherwise those are bad input.
  [[nodiscard]] virtual bool skips_what_cannot_start() const { return false; }

  virtual void run(const SuiteOptions& options, const Engines& engines,
                   SuiteResult& result) const = 0;
};

}  // namespace parallax::suites
