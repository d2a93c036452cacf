#include <fmt/core.h>

#include "suites/gas/energy.hpp"
#include "suites/gas/tube_checks.hpp"
#include "suites/hydro/cases.hpp"

namespace parallax::suites::hydro {

Experiment judge_sod(const Bench& bench) {
  // The states of Sod (1978).
  const double gamma =
      bench.engines.code != nullptr ? bench.engines.code->gamma.value_or(1.4) : 1.4;
  const reference::ShockTube sod{
      "sod", 0.2, {gamma, 0, {.density = 1, .pressure = 1}, {.density = 0.125, .pressure = 0.1}}};
  const gas::Tube tube(sod, bench.by_size(24, 128, 512), bench.by_size(0.0, 0.0, 1.6e7),
                       bench.tube_aspect());
  bench.result.setup.emplace_back(
      "Sod",
      tube.describe() + fmt::format(", with γ = {:.3g} and one step for all particles", gamma));

  // At the lowest resolution, GADGET-4 and SWIFT have 0.12 of the idle error in the density.
  std::map<std::string, Limit> required;
  for (const char* variable : {"density", "pressure", "vx"})
    required[variable] = gas::resolution_limit_within(tube, variable, 1.0 / 3);

  Settings settings = gas::settings_until(sod.end_time, gamma);
  settings["time.global_step"] = true;
  Experiment experiment(bench.engines, "sod", tube.initial_gas(), settings);
  gas::for_each_build("sod", bench.result, [&](Build build) {
    gas::check_tube(tube, experiment.outcome(build), build, required, bench.result);
    gas::check_energy(experiment, build, "sod",
                      {2e-4,
                       "Required of the default settings. The pair forces conserve energy, so "
                       "with a global step only the time integration errs."},
                      bench.result);
  });
  gas::Agreement(bench, experiment, gas::jumps_of(tube)).check_builds("sod");
  return experiment;
}

}  // namespace parallax::suites::hydro
