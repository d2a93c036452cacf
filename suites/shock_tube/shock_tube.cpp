#include "suites/shock_tube/shock_tube.hpp"

#include <fmt/core.h>

#include "suites/gas/convergence.hpp"
#include "suites/gas/tube_checks.hpp"
#include "suites/shock_tube/targets.hpp"

namespace parallax::suites::shock_tube {
namespace {

using gas::Bench;
using gas::Experiment;
using gas::Gas;
using gas::Size;
using gas::Tube;

constexpr int kSmokeResolution = 64;
constexpr double kPaperParticles = 6.3e5;
constexpr double kLargeParticles = 1.6e7;

Experiment experiment_on(const Tube& tube, const std::string& name, const Engines& engines) {
  Settings settings = gas::settings_until(tube.problem().end_time, tube.problem().problem.gamma);
  settings["output.extra_fields"] = std::vector<std::string>{"MagneticDivergence"};
  return {engines, name, tube.initial_gas(), settings};
}

void check_order(const reference::ShockTube& problem, const Limit& order, const Bench& bench) {
  const std::string name(problem.name);
  const int standard = standard_resolution(name);
  gas::for_each_build(name + ".convergence", bench.result, [&](Build build) {
    std::array<gas::ErrorSeries, 2> all_series{{{"density"}, {"by"}}};
    for (const int n : {standard / 2, 2 * standard}) {
      const Tube tube(problem, n, 0, bench.tube_aspect());
      const Gas end =
          experiment_on(tube, fmt::format("{}-n{}", name, n), bench.engines).outcome(build);
      for (gas::ErrorSeries& series : all_series) {
        series.resolutions.push_back(n);
        series.errors.push_back(gas::tube_error(tube, end, series.variable));
      }
    }
    for (const gas::ErrorSeries& series : all_series) {
      gas::check_convergence(name, build, series, order, bench.result);
    }
  });
}

void check_axes(const Experiment& experiment, gas::Agreement& agreement) {
  Gas start = experiment.start();
  for (const std::string axis : {"y", "z"}) {
    start = gas::turned(std::move(start));
    agreement.check(gas::check_name(Build::kCpu, experiment.name(), "along_" + axis),
                    "tubes along x and along another axis",
                    [&] { return experiment.outcome_of("along-" + axis, start).density; });
  }
}

Experiment judge_tube(const reference::ShockTube& problem, const Bench& bench) {
  const std::string name(problem.name);
  const int standard = standard_resolution(name);
  const int n = bench.by_size(kSmokeResolution, standard, 4 * standard);
  const Tube tube(
      problem, n,
      bench.size == Size::kPaper ? kPaperParticles : bench.by_size(0.0, 0.0, kLargeParticles),
      bench.tube_aspect());
  const Targets targets = targets_of(name, n);
  bench.result.setup.emplace_back("Tube " + name, tube.describe());

  Experiment experiment = experiment_on(tube, name, bench.engines);
  gas::for_each_build(name, bench.result, [&](Build build) {
    const Gas end = experiment.outcome(build);
    gas::check_tube(tube, end, build, targets.errors, bench.result);
    if (end.divergence.empty()) bench.engines.require_own("the snapshot has no MagneticDivergence");
    bench.result.add_check(
        gas::check_name(build, name, "divergence"),
        "Mean of h |div B| / |B| between the outermost waves, with h the mean "
        "particle spacing",
        gas::divergence_error(tube, end),
        targets.divergence.against(gas::field_change(tube, experiment.start(), end)));
  });
  gas::Agreement agreement(bench, experiment, gas::jumps_of(tube));
  agreement.check_builds(name);
  // All seven waves and all components of the velocity and the field take part in this tube.
  if (name == "2a" && !bench.tube_aspect()) check_axes(experiment, agreement);
  if (targets.order && bench.size != Size::kSmoke) check_order(problem, *targets.order, bench);
  return experiment;
}

}  // namespace

std::unique_ptr<Suite> make_suite() {
  std::vector<gas::Case> cases;
  for (const reference::ShockTube& tube : reference::ryu_jones_tubes()) {
    cases.push_back({std::string(tube.name),
                     [&tube](const Bench& bench) { return judge_tube(tube, bench); },
                     tube.name == "2a" || tube.name == "5a"});
  }
  return gas::make_case_suite("shock-tube", std::move(cases));
}

}  // namespace parallax::suites::shock_tube
