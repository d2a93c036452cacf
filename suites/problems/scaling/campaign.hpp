#pragma once

#include <filesystem>

#include "suites/harness/verdicts/suite_result.hpp"
#include "suites/problems/scaling/plan.hpp"

// What is done with the studies in `folder`, which holds their plan, tables and runs/.
namespace parallax::suites::scaling {

inline constexpr const char* kSuiteName = "scaling";

inline std::filesystem::path runs_in(const std::filesystem::path& folder) {
  return folder / "runs";
}

/// Prints the scripts of the jobs that `start_jobs` would start, and the node-hours they request.
void print_jobs(const Campaign& campaign, const Site& site, const std::filesystem::path& folder,
                bool retry_failed, bool from_scratch);

/// Keeps the plan, and runs or submits the jobs that are neither finished nor queued.
void start_jobs(const Campaign& campaign, const Site& site, const std::filesystem::path& folder,
                bool retry_failed);

/// Returns once no job of the plan is in Slurm's queue.
void wait_for_jobs(const Plan& plan, const std::filesystem::path& folder);

/// Judges the points as they stand, writes the CSV files, and fills `result`.
void collect(const Plan& plan, const std::filesystem::path& folder, SuiteResult& result);

/// Throws InputError if a job in Slurm's queue would lose its folder.
void require_no_queued_jobs(const std::filesystem::path& folder);

}  // namespace parallax::suites::scaling
