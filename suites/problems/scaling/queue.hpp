#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>

#include "suites/harness/runner/launch/slurm.hpp"
#include "suites/problems/scaling/jobs.hpp"

namespace parallax::suites::scaling {

struct JobState {
  enum Phase : std::uint8_t { kNew, kQueued, kDone, kFailed } phase;
  std::string detail{};  ///< Why it failed, or where it stands in the queue.
  std::string slurm_id{};
};

/// The jobs in one folder. Their state lies in their own folders and with Slurm, so it outlives
/// this process.
class Queue {
 public:
  explicit Queue(std::filesystem::path folder) : folder_(std::move(folder)) {}

  /// As of Slurm's first answer since `refresh`.
  JobState state_of(const std::string& job);
  void refresh() { slurm_jobs_.reset(); }

  /// Of all jobs in the folder, also those of an earlier plan.
  int count_queued();

  /// Runs the job, or submits it if the launcher is Slurm. A job that fails throws nothing.
  void start(const Job& job, const Site& site);

  [[nodiscard]] std::filesystem::path folder_of(const std::string& job) const {
    return folder_ / job;
  }
  [[nodiscard]] std::filesystem::path log_of(const std::string& job) const {
    return folder_of(job) / "log";
  }

 private:
  void lay_out(const Job& job, const Site& site) const;
  void submit(const std::string& job, const std::string& after);
  void record_failure(const std::string& job, const std::string& cause) const;

  std::filesystem::path folder_;
  std::optional<std::map<std::string, slurm::JobRecord>> slurm_jobs_;
};

}  // namespace parallax::suites::scaling
