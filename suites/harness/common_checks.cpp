#include "suites/harness/common_checks.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/errors.hpp"
#include "suites/analysis/particles.hpp"

namespace parallax::suites {

Signal kinetic_range(const Table& energy) {
  const auto range = std::ranges::minmax(energy.column("kinetic"));
  return {1 - range.min / range.max, "the relative change of the kinetic energy in the run"};
}

void check_device(const RunOutput& gpu_run, SuiteResult& result) {
  if (gpu_run.of_outside_code) return;
  const std::string& kind = gpu_run.hardware.device_kind;
  result.add_check("gpu.host_fallback",
                   fmt::format("1 if the GPU build ran without a device; it reports \"{}\"", kind),
                   kind == "gpu" || kind == "virtual" ? 0 : 1,
                   {0, "Exact: a build that falls back to the host tests no device code."});
}

void check_device_guard(Engines engines, const Problem& problem, SuiteResult& result) {
  if (engines.code != nullptr) return;
  engines.environment = {{"OMP_TARGET_OFFLOAD", "disabled"}, {"ACC_DEVICE_TYPE", "host"}};
  bool misled = false;
  try {
    misled = engines.run(Build::kGpu, "gpu-without-device", problem.ic, problem.settings)
                 .hardware.device_kind != "host";
  } catch (const RunError&) {
    misled = false;
  }
  result.add_check("gpu.silent_host_fallback",
                   "1 if the GPU build reports a device while offloading is switched off",
                   misled ? 1 : 0, {0, "Exact: it must refuse to run, or say where it ran."});
}

void check_repeatability(const Engines& engines, Build build, const Problem& problem,
                         SuiteResult& result) {
  engines.require_own("other codes do not promise the same bits on any number of threads");
  Engines other = engines;
  other.threads = engines.threads > 1 ? engines.threads - 1 : 2;
  const auto run_on = [&](const Engines& chosen) {
    return chosen.run(build, fmt::format("{}-threads-{}", name_of(build), chosen.threads),
                      problem.ic, problem.settings);
  };
  const RunOutput first = run_on(engines);
  const RunOutput second = run_on(other);
  result.add_check(name_of(build) + ".repeatability",
                   fmt::format("Particles that differ in any bit between runs on {} and {} threads",
                               engines.threads, other.threads),
                   count_differing(read_in_id_order(first.snapshots.back()).particles,
                                   read_in_id_order(second.snapshots.back()).particles),
                   {0, "Exact: the order of every sum is fixed, so any difference is a race."});
}

void repeat_for_speedup(const Engines& engines, const Problem& problem, int repeats,
                        SuiteResult& result) {
  const TimedRuns& timed = result.timed_runs;
  if (timed.gpu.empty() || objection_to_speedup(timed.gpu.front().hardware, result.passed()))
    return;
  for (int repeat = 2; repeat <= repeats; ++repeat) {
    for (const Build build : kBuilds) {
      const RunOutput run = engines.run(build, fmt::format("{}-timing-{}", name_of(build), repeat),
                                        problem.ic, problem.settings);
      remove_snapshots(run);
      result.add_timed_run(build, run);
    }
  }
}

}  // namespace parallax::suites
