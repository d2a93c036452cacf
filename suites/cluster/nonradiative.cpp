#include "suites/cluster/nonradiative.hpp"

#include "base/errors.hpp"
#include "suites/analysis/particles.hpp"
#include "suites/cluster/checks.hpp"
#include "suites/harness/exact_leg.hpp"
#include "suites/harness/few_steps.hpp"

namespace parallax::suites::cluster {
namespace {

void judge_build(const Engines& engines, const Problem& evolution, const ParentHalo& parent,
                 Build build, SuiteResult& result) {
  const std::string name = name_of(build);
  result.attempt(name + ".evolution", [&] {
    Settings settings = evolution.settings;
    settings["run.checkpoints"] = build == Build::kCpu;
    const RunOutput run = engines.run(build, name + "-cluster", evolution.ic, settings);
    result.add_timed_run(build, run);
    if (build == Build::kGpu) check_device(run, result);
    check_halo(io::read_snapshot(run.snapshots.back()), parent, build, result);
  });
}

void judge_without_conduction(const Engines& engines, const Problem& evolution,
                              const ParentHalo& parent, Build build, SuiteResult& result) {
  const std::string name = name_of(build);
  result.attempt(name + ".entropy_slope", [&] {
    Settings settings = evolution.settings;
    settings["conduction.spitzer_fraction"] = 0.0;
    const RunOutput run = engines.run(build, name + "-no-conduction", evolution.ic, settings);
    check_entropy(read_with_gas(run.snapshots.back()), parent, build, result);
  });
}

class Nonradiative : public Suite {
 public:
  [[nodiscard]] std::string name() const override { return "cluster-nonrad"; }
  [[nodiscard]] bool drives_outside_codes() const override { return false; }

  void validate(const SuiteOptions& options) const override { Cluster::of_size(options.size); }

  void run(const SuiteOptions& options, const Engines& engines,
           SuiteResult& result) const override {
    const Cluster cluster = Cluster::of_size(options.size);
    const Problem evolution{engines.make_ic(Build::kCpu, "zoom", cluster.recipe()),
                            cluster.evolution()};
    const ParentHalo parent = ParentHalo::of(evolution.ic);
    cluster.describe(evolution.ic, result);
    result.setup.emplace_back(
        "Physics", "Gravity, SPH, and a third of Spitzer's conduction with saturation; WMAP7");
    for (const Build build : kBuilds) {
      judge_build(engines, evolution, parent, build, result);
      if (build == Build::kCpu || !cluster.hurried)
        judge_without_conduction(engines, evolution, parent, build, result);
    }

    const TimedRuns& runs = result.timed_runs;
    if (runs.cpu.empty()) throw RunError("the CPU build did not reach z = 0");
    const std::filesystem::path today = runs.cpu.front().snapshots.back();
    result.attempt("gpu_vs_cpu.few_steps", [&] {
      check_few_steps(engines, evolution, runs.cpu.front(), cluster.end_of_few_steps(), result);
    });
    Problem short_run{today, evolution.settings};
    short_run.settings["time.end"] = cluster.end_of_few_steps();
    for (const Build build : kBuilds) {
      result.attempt(name_of(build) + ".repeatability",
                     [&] { check_repeatability(engines, build, short_run, result); });
    }
    result.attempt("gpu_vs_cpu.evolution", [&] {
      if (runs.gpu.empty()) throw RunError("the GPU build did not reach z = 0");
      check_against_noise(engines, evolution, parent, {today, runs.gpu.front().snapshots.back()},
                          options.seed, result);
    });
    Problem exact = evolution;
    if (cluster.hurried) exact.settings["time.end"] = 0.3;
    check_exact_leg(engines, exact, result);
    repeat_for_speedup(engines, evolution, options.repeats, result);
  }
};

}  // namespace

std::unique_ptr<Suite> make_nonradiative_suite() { return std::make_unique<Nonradiative>(); }

}  // namespace parallax::suites::cluster
