#include "suites/harness/exact_leg.hpp"

#include <fmt/core.h>

#include "base/errors.hpp"
#include "base/io/run_folder.hpp"
#include "suites/compare/differences.hpp"
#include "suites/harness/not_applicable.hpp"

namespace parallax::suites {
namespace {

double count_differing_values(const PerBuild<RunOutput>& runs) {
  if (runs.cpu.snapshots.size() != runs.gpu.snapshots.size())
    throw RunError("the builds wrote different snapshots");
  std::size_t count = 0;
  for (std::size_t k = 0; k < runs.cpu.snapshots.size(); ++k) {
    const compare::Differences found =
        compare::find_differences(snapshot::Snapshot(runs.cpu.snapshots[k]),
                                  snapshot::Snapshot(runs.gpu.snapshots[k]), {.tolerance = 0});
    count += found.count_missing() + found.missing_fields.size() + found.header.size();
    for (const compare::FieldDifference& field : found.fields) count += field.beyond_tolerance;
  }
  count += runs.cpu.energy.columns != runs.gpu.energy.columns ? 1 : 0;
  count += runs.cpu.subgrid.columns != runs.gpu.subgrid.columns ? 1 : 0;
  return static_cast<double>(count);
}

double seconds_until(const RunOutput& run, double end) {
  const std::vector<double>& times = run.steps.column("time");
  double seconds = 0;
  for (std::size_t k = 0; k < times.size() && times[k] <= end; ++k)
    seconds += run.steps.column("seconds")[k];
  return seconds;
}

/// A build that says it has no exact mode on its device cannot be compared, and has not failed.
RunOutput run_exactly(const Engines& engines, Build build, const Problem& problem) {
  Settings settings = problem.settings;
  settings["run.exact"] = true;
  try {
    return engines.run(build, name_of(build) + "-exact", problem.ic, settings);
  } catch (const RunError& error) {
    const std::string_view words = error.what();
    const std::size_t refusal = words.find(run::kNoExactMode);
    if (refusal == std::string_view::npos) throw;
    throw NotApplicable("{}", words.substr(refusal));
  }
}

}  // namespace

void check_exact_leg(const Engines& engines, const Problem& problem, SuiteResult& result) {
  result.attempt("gpu_vs_cpu.exact", [&] {
    engines.require_own("exact mode is the engine's own");
    PerBuild<RunOutput> runs;
    for (const Build build : kBuilds) runs[build] = run_exactly(engines, build, problem);
    result.add_check("gpu_vs_cpu.exact",
                     fmt::format("Values and logs that differ in any bit after {} steps in exact "
                                 "mode; parallax bisect runs/cpu-exact.toml finds the first",
                                 runs.cpu.steps.column("step").back()),
                     count_differing_values(runs),
                     {0, "Exact: both do the same IEEE operations in the same order."});
    const double end = runs.cpu.steps.column("time").back();
    for (const Build build : kBuilds) {
      if (result.timed_runs[build].empty()) continue;
      result.setup.emplace_back(
          fmt::format("Exact mode, {}", name_of(build)),
          fmt::format("{:.2f} times the default mode's time, in one run",
                      seconds_until(runs[build], end) /
                          seconds_until(result.timed_runs[build].front(), end)));
    }
  });
}

}  // namespace parallax::suites
