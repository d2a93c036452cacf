#pragma once

#include <functional>

#include "suites/harness/measures/statistics.hpp"
#include "suites/harness/runner/runner.hpp"

// The noise floor: how far rounding alone moves a run's statistics.
namespace parallax::suites {

inline constexpr int kEnsembleMembers = 8;

/// CPU runs of a problem whose initial conditions differ at rounding level.
struct Ensemble {
  std::string name;  ///< Its runs are called NAME-1, NAME-2 and so on.
  Problem problem;
  std::filesystem::path cpu_outcome;  ///< A snapshot of the unperturbed CPU run.
  std::uint32_t seed = 0;

  /// May depend on the problem and `cpu_outcome`, but on nothing else that the cache cannot know.
  std::function<Statistics(const RunOutput&)> measure;

  /// Takes each member's statistics from `runner.cache`, or runs it and stores them there.
  [[nodiscard]] std::vector<Statistics> observe(const Runner& runner) const;
};

}  // namespace parallax::suites
