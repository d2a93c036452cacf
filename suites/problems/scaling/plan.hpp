#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "suites/problems/scaling/jobs.hpp"
#include "suites/problems/scaling/request.hpp"

namespace parallax::suites::scaling {

struct Point {
  std::string workload;  ///< Its label.
  Layout layout;
  int nodes = 1;
  int repeats = 0;
  std::string input, truth, job;  ///< The names of its three jobs.
  std::string skipped;            ///< Why it has none.

  [[nodiscard]] Build build() const { return layout.gpu ? Build::kGpu : Build::kCpu; }
  [[nodiscard]] std::string name() const;
};

struct Study {
  std::string name, kind, state;
  std::vector<Point> points;  ///< By build, and then by cores.
};

/// All that is needed to collect the studies, without the engines or the site file.
struct Plan {
  std::string size, launcher;
  std::uint32_t seed = 1;
  Node node;
  Target target;
  std::map<std::string, double> limits;
  std::vector<Study> studies;
};

struct Campaign {
  Plan plan;
  std::vector<Job> jobs;  ///< Each after the one it needs.
};

/// Writes nothing into `folder`, where the jobs will run. Throws InputError for a bad request.
Campaign plan_campaign(const Request& request, const std::filesystem::path& folder);

inline constexpr const char* kPlanFile = "plan.json";

void write_plan(const std::filesystem::path& file, const Plan& plan);

/// Throws InputError if the file is missing, damaged or of another version.
Plan read_plan(const std::filesystem::path& file);

}  // namespace parallax::suites::scaling
