#include "engine/app/checkpoint_clock.hpp"

#include <algorithm>
#include <atomic>
#include <csignal>
#include <cstdlib>
#include <ctime>

namespace parallax::run {
namespace {

std::atomic<bool> stop_requested;
std::atomic<bool> save_requested;

void note_signal(int signal) { (signal == SIGTERM ? stop_requested : save_requested) = true; }

}  // namespace

CheckpointClock::CheckpointClock(const CheckpointConfig& config) : config_(config) {
  if (!config_.enabled) return;
  struct sigaction action{};
  action.sa_handler = note_signal;
  action.sa_flags = SA_RESTART;
  for (const int signal : {SIGTERM, SIGUSR1}) sigaction(signal, &action, nullptr);

  const char* job_end = std::getenv("SLURM_JOB_END_TIME");
  const double left =
      job_end == nullptr ? 0 : std::difftime(std::atoll(job_end), std::time(nullptr));
  if (!config_.wall_seconds && left > 0) config_.wall_seconds = left;
}

CheckpointClock::Verdict CheckpointClock::after_step(double step_seconds, double now) {
  if (!config_.enabled) return Verdict::kGoOn;
  // Until one has been timed, a checkpoint is taken to cost as much as reading the input did.
  if (!longest_save_) longest_save_ = now - step_seconds;
  longest_step_ = std::max(longest_step_, step_seconds);
  const double needed = 2 * (longest_step_ + *longest_save_);
  if (stop_requested || (config_.wall_seconds && now + needed > 0.99 * *config_.wall_seconds)) {
    return Verdict::kSaveAndStop;
  }
  const bool due = save_requested.exchange(false) || now - last_save_ >= config_.interval_seconds;
  return due ? Verdict::kSave : Verdict::kGoOn;
}

void CheckpointClock::saved(double seconds_taken, double now) {
  longest_save_ = std::max(longest_save_.value_or(0), seconds_taken);
  last_save_ = now;
}

}  // namespace parallax::run
