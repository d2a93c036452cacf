#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "suites/harness/runner/launch/launcher.hpp"

// Slurm's client programs.
namespace parallax::suites::slurm {

/// The sbatch command that submits `script` with its output in `log`.
Command submission(const std::filesystem::path& script, const std::filesystem::path& log,
                   std::vector<std::string> options);

/// The job's ID, if `reply` to a submission holds one.
std::optional<std::string> job_id_in(const std::string& reply);

struct JobRecord {
  std::string name;
  std::string state;  ///< Such as PENDING or TIMEOUT.

  [[nodiscard]] bool ended() const;
};

/// The user's jobs that Slurm still remembers, by ID. Throws RunError if Slurm does not answer.
std::map<std::string, JobRecord> own_jobs();

/// The last state of a job that only the accounts remember. Empty if they do not.
std::string state_in_accounts(const std::string& id);

}  // namespace parallax::suites::slurm
