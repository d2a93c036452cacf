#include <fmt/core.h>

#include "suites/problems/gas/tube_checks.hpp"

namespace parallax::suites::hydro {
namespace {

Experiment sod_tube(Context& context) {
  // The states of Sod (1978).
  const double gamma = context.runner.code->traits().gamma.value_or(1.4);
  const reference::ShockTube sod{
      "sod", 0.2, {gamma, 0, {.density = 1, .pressure = 1}, {.density = 0.125, .pressure = 0.1}}};
  const gas::Tube tube(sod, context.by_size(24, 128, 512), context.by_size(0.0, 0.0, 1.6e7),
                       context.runner.code->traits().tube_aspect);
  context.describe(
      "Sod",
      tube.describe() + fmt::format(", with γ = {:.3g} and one step for all particles", gamma));

  // At the lowest resolution, GADGET-4 and SWIFT have 0.12 of the idle error in the density.
  std::map<std::string, Limit> required;
  for (const char* variable : {"density", "pressure", "vx"})
    required[variable] = gas::resolution_limit_within(tube, variable, 1.0 / 3);

  Settings settings = gas::settings_until(sod.end_time, gamma);
  settings["time.global_step"] = true;
  const auto truth = [=](const Runs& runs, Build build, SuiteResult& result) {
    gas::check_tube(tube, gas::outcome_of(runs, build), build, required, result);
    gas::check_energy(runs, build, "sod",
                      {2e-4,
                       "Required of the default settings. The pair forces conserve energy, so "
                       "with a global step only the time integration errs."},
                      result);
  };
  return {gas::runs_of(context.runner, "sod", tube.initial_gas(), settings),
          {{.truth = truth}, gas::densities_agree(context, "sod", gas::jumps_of(tube))}};
}

const Registration kSodCase({"hydro", "sod", sod_tube, 1});

}  // namespace
}  // namespace parallax::suites::hydro
