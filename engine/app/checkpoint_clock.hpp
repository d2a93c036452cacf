#pragma once

#include <cstdint>
#include <optional>

#include "engine/app/run_config.hpp"

namespace parallax::run {

/// Says when to write a checkpoint: on a timer, ahead of a wall-clock limit, and on a signal. Times
/// are seconds since the program started.
class CheckpointClock {
 public:
  /// Catches SIGTERM and SIGUSR1 from here on, if checkpoints are enabled. Without
  /// `config.wall_seconds`, the limit is that of the Slurm job, if there is one.
  explicit CheckpointClock(const CheckpointConfig& config);

  enum class Verdict : std::uint8_t { kGoOn, kSave, kSaveAndStop };

  Verdict after_step(double step_seconds, double now);
  void saved(double seconds_taken, double now);

 private:
  CheckpointConfig config_;
  double last_save_ = 0;
  double longest_step_ = 0;
  std::optional<double> longest_save_;
};

}  // namespace parallax::run
