#pragma once

#include <cstdint>
#include <string>

#include "suites/harness/suite_result.hpp"
#include "suites/launch/engines.hpp"

namespace parallax::suites {

struct SuiteOptions {
  std::string size = "smoke";
  std::uint32_t seed = 1;
  int repeats = 3;  ///< Timed runs of each build, where a speedup is earned.
};

/// A standard problem, with the checks that judge both builds on it.
class Suite {
 public:
  virtual ~Suite() = default;

  [[nodiscard]] virtual std::string name() const = 0;

  /// Throws InputError if the suite cannot run here with these options. Does no work.
  virtual void validate(const SuiteOptions& options) const = 0;

  virtual void run(const SuiteOptions& options, const Engines& engines,
                   SuiteResult& result) const = 0;
};

}  // namespace parallax::suites
