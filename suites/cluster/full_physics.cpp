#include "suites/cluster/full_physics.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/errors.hpp"
#include "base/suggestion.hpp"
#include "suites/cluster/budgets.hpp"
#include "suites/cluster/galaxies.hpp"
#include "suites/galaxy/problems.hpp"
#include "suites/harness/exact_leg.hpp"
#include "suites/harness/few_steps.hpp"

namespace parallax::suites::cluster {
namespace {

struct KnownAnswer {
  const char* name;
  void (*judge)(const Engines&, SuiteResult&);
};

constexpr std::array kKnownAnswers{KnownAnswer{"parcels", galaxy::judge_cooling},
                                   KnownAnswer{"multiphase", galaxy::judge_multiphase},
                                   KnownAnswer{"sheets", galaxy::judge_sheets},
                                   KnownAnswer{"population", galaxy::judge_population},
                                   KnownAnswer{"accretion", galaxy::judge_accretion}};
constexpr const char* kClusterCase = "cluster";

void judge_full_cluster(const SuiteOptions& options, const Engines& engines, SuiteResult& result) {
  const Cluster cluster = Cluster::of_size(options.size);
  const Problem evolution{engines.make_ic(Build::kCpu, "zoom", cluster.recipe()),
                          cluster.full_physics()};
  const double end = std::get<double>(evolution.settings.at("time.end"));
  cluster.describe(evolution.ic, result);
  result.setup.emplace_back(
      "Physics",
      fmt::format("Gravity, SPH, conduction, cooling, star formation with winds, stellar "
                  "evolution and black holes, to z = {:g}; WMAP7",
                  1 / end - 1));
  for (const Build build : kBuilds) {
    result.attempt(name_of(build) + ".evolution", [&] {
      Settings settings = evolution.settings;
      settings["run.checkpoints"] = build == Build::kCpu;
      const RunOutput run = engines.run(build, name_of(build) + "-cluster", evolution.ic, settings);
      result.add_timed_run(build, run);
      check_budgets(evolution.ic, run, build, result);
      if (build == Build::kCpu) return;
      check_device(run, result);
      check_subgrid_transfers(run, result);
    });
  }

  const TimedRuns& runs = result.timed_runs;
  if (runs.cpu.empty()) throw RunError("the CPU build did not reach the end");
  const double a_little_later = cluster.end_of_few_steps() * end;
  result.attempt("gpu_vs_cpu.few_steps", [&] {
    check_few_steps(engines, evolution, runs.cpu.front(), a_little_later, result);
  });
  Problem short_run{runs.cpu.front().snapshots.back(), evolution.settings};
  short_run.settings["time.end"] = a_little_later;
  for (const Build build : kBuilds) {
    result.attempt(name_of(build) + ".repeatability",
                   [&] { check_repeatability(engines, build, short_run, result); });
  }
  result.attempt("gpu_vs_cpu.evolution", [&] {
    if (runs.gpu.empty()) throw RunError("the GPU build did not reach the end");
    check_galaxies(engines, evolution, {runs.cpu.front(), runs.gpu.front()}, options.seed, result);
  });
  check_exact_leg(engines, evolution, result);
  repeat_for_speedup(engines, evolution, options.repeats, result);
}

class FullPhysics : public Suite {
 public:
  [[nodiscard]] std::string name() const override { return "cluster-full"; }
  [[nodiscard]] bool drives_outside_codes() const override { return false; }

  [[nodiscard]] bool has_cases() const override { return true; }

  void validate(const SuiteOptions& options) const override {
    Cluster::of_size(options.size);
    std::vector<std::string> known{kClusterCase};
    for (const KnownAnswer& problem : kKnownAnswers) known.emplace_back(problem.name);
    for (const std::string& wanted : options.cases) {
      if (std::ranges::count(known, wanted) == 0)
        throw InputError("{} has no case '{}'; its cases are: {}{}", name(), wanted,
                         fmt::join(known, ", "), suggestion(wanted, {known.begin(), known.end()}));
    }
  }

  void run(const SuiteOptions& options, const Engines& engines,
           SuiteResult& result) const override {
    const auto wanted = [&](const char* name) {
      return options.cases.empty() || std::ranges::count(options.cases, name) > 0;
    };
    for (const KnownAnswer& problem : kKnownAnswers) {
      if (wanted(problem.name))
        result.attempt(problem.name, [&] { problem.judge(engines, result); });
    }
    if (wanted(kClusterCase)) judge_full_cluster(options, engines, result);
  }
};

}  // namespace

std::unique_ptr<Suite> make_full_physics_suite() { return std::make_unique<FullPhysics>(); }

}  // namespace parallax::suites::cluster
