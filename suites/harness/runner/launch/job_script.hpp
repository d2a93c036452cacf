#pragma once

#include <algorithm>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "suites/harness/runner/launch/site.hpp"

namespace parallax::suites {

struct JobStep {
  std::vector<std::string> words;
  bool on_all_ranks;  ///< Or else once, on the first node.
};

/// Commands that share one allocation. The first that fails ends the job with its status.
struct JobScript {
  std::string name;
  std::filesystem::path folder;  ///< Where they run.
  Layout layout;
  std::vector<JobStep> steps;
  std::map<std::string, std::string> environment{};
  std::map<std::string, std::string> pinned_files{};  ///< The SHA-256 that each must still have.
  std::string mark{};                                 ///< A file to make once all went well.
  int least_minutes = 0;                              ///< Raises the site's time limit.

  [[nodiscard]] int minutes_at(const Site& site) const {
    return std::max(least_minutes, site.slurm.minutes);
  }
};

/// Quoted as far as a shell needs it.
std::string shell_word(const std::string& text);

/// A script for bash, and for sbatch if the site's launcher is Slurm. No text from the site or the
/// job is ever read as a command.
std::string to_bash(const JobScript& job, const Site& site);

}  // namespace parallax::suites
