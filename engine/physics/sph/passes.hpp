#pragma once

#include <optional>
#include <vector>

#include "engine/exec/neighbour_driver.hpp"
#include "engine/exec/reduce.hpp"
#include "engine/physics/sph/config.hpp"
#include "engine/physics/sph/margin.hpp"
#include "engine/physics/sph/neighbourhood.hpp"

namespace parallax::sph {

/// What the passes of one step share.
struct Passes {
  const HydroConfig& config;
  Particles& particles;
  Selection active;  ///< The gas among the active particles.
  Prediction now;
  Neighbourhood& near;
  exec::NeighbourDriver& driver;
  Margin& margin;
  Timers& timers;
  std::vector<exec::Pending<std::int64_t>> interactions{};  ///< Members times candidates, by pass.

  /// Sums over the neighbours once the supports are final.
  template <exec::Kernel Task>
  void sum_pairs(const Task& task) {
    count(driver.run(task));
  }

  /// Sums over the neighbours while the supports still change. Returns the reduction of `check`
  /// over the task's targets, with which the host also learns whether the lists had room. Given a
  /// `wider` search, they are made ahead.
  template <exec::Kernel Task, exec::Kernel Check>
  auto sum_pairs(const Task& task, const Check& check, const std::optional<Search>& wider) {
    for (;;) {
      const exec::PairStatistics statistics =
          wider ? driver.run_ahead(task, *wider) : driver.run(task);
      const auto outcome = exec::start_reduce(task.search.targets(), check);
      if (!driver.had_room()) continue;
      count(statistics);
      return outcome.get();
    }
  }

  void count(const exec::PairStatistics& statistics) {
    statistics.add_to(timers);
    interactions.push_back(statistics.interactions);
  }
};

}  // namespace parallax::sph
