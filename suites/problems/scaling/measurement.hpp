#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "suites/harness/runner/launch/site.hpp"
#include "suites/harness/runner/run_output.hpp"

namespace parallax::suites::scaling {

/// The cost of a stage, or of all together, over the steps after the first force evaluation.
struct Cost {
  std::string name;
  std::vector<double> seconds;  ///< Of each repeat: the ranks' mean, or in total the slowest rank.
  double wait_seconds;          ///< The mean over ranks and repeats.
  double time_imbalance;        ///< The busiest rank over the mean, waiting left out.
  double bytes_sent;            ///< The mean over ranks.
};

/// What the repeats of one point counted and timed. Writing snapshots is left out.
struct Measurement {
  Hardware hardware;
  std::int64_t particles, steps, updates;
  int hosts;
  std::string oversubscribed;  ///< What its ranks had to share, if anything.
  double work_imbalance;       ///< The busiest rank's counted work over the mean.
  std::int64_t peak_memory_bytes, peak_device_bytes;  ///< Of the largest rank.
  Cost total;
  std::vector<Cost> stages;
  bool has_counters = true;  ///< Otherwise it has times alone.

  [[nodiscard]] bool on_gpus() const { return hardware.counts_as_gpu(); }

  /// GPUs if it ran on real ones, and otherwise cores.
  [[nodiscard]] double resources() const {
    return on_gpus() ? hardware.ranks : static_cast<double>(hardware.ranks) * hardware.threads;
  }
};

/// Throws RunError if the runs did not have the layout that was asked for.
Measurement measure(const std::vector<RunOutput>& repeats, const Layout& layout, const Node& node);

}  // namespace parallax::suites::scaling
