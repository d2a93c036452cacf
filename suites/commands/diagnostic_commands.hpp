#pragma once

#include "suites/commands/commands.hpp"
#include "suites/commands/compare/compare.hpp"

// The subcommands that look for what is wrong.
namespace parallax::suites {

struct BisectRequest {
  std::vector<std::filesystem::path> inputs;  ///< A configuration, or two series.
  std::filesystem::path a_program, b_program;
  std::vector<std::string> overrides, a_overrides, b_overrides;
  compare::CriteriaOptions criteria;
  std::filesystem::path out;
  bool overwrite = false;
};

struct DoctorRequest {
  PerBuild<std::filesystem::path> programs;
  bool require_gpu = false;
};

int compare_command(const compare::Request& request, const LaunchRequest& launch);

int bisect_command(const BisectRequest& request, const LaunchRequest& launch);

/// Replaces the recorded files of `run` by the checkpoint and the logs in `from`.
int rewind_command(const std::filesystem::path& from, const std::filesystem::path& run);

int doctor_command(const DoctorRequest& request, const LaunchRequest& launch);

}  // namespace parallax::suites
