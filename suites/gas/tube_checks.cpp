#include "suites/gas/tube_checks.hpp"

#include <fmt/core.h>

#include "base/errors.hpp"
#include "suites/analysis/statistics.hpp"

namespace parallax::suites::gas {
namespace {

constexpr double kPlateauSpacings = 10;

Limit resolution_limit(const Tube& tube, const std::string& variable) {
  return {displaced_error(tube.solution(), variable, kSupport, tube.particle_mass(), -kTubeWindow,
                          kTubeWindow, [](double) { return 1.0; }),
          "Theory: the error of the exact solution when it is displaced by the kernel's support "
          "radius, below which SPH resolves nothing."};
}

/// Of density, pressure and field, in each layer of particles.
std::vector<double> plateau_errors(const Tube& tube, const Profile& plateau) {
  const Profile exact = evaluate(tube.solution(), plateau.x);
  std::vector<double> errors;
  for (std::size_t i = 0; i < plateau.x.size(); ++i) {
    const auto truth = [&](const char* name) { return exact.variables.at(name)[i]; };
    const auto error = [&](const char* name) {
      return plateau.variables.at(name)[i] - truth(name);
    };
    errors.push_back(error("density") / truth("density"));
    errors.push_back(error("pressure") / truth("pressure"));
    if (!tube.is_magnetic()) continue;
    errors.push_back(std::hypot(error("bx"), error("by"), error("bz")) /
                     std::hypot(truth("bx"), truth("by"), truth("bz")));
  }
  return errors;
}

void check_plateaus(const Tube& tube, const Profile& profile, Build build, SuiteResult& result) {
  std::vector<double> errors;
  for (const Stretch& middle : plateau_middles(tube)) {
    errors.push_back(
        largest_magnitude(plateau_errors(tube, profile.between(middle.low, middle.high))));
  }
  result.add_check(
      check_name(build, std::string(tube.problem().name), "plateaus"),
      fmt::format("Largest relative error of a particle's density, pressure or field in the middle "
                  "half of a plateau at least {:g} spacings wide; there are {}",
                  kPlateauSpacings, errors.size()),
      largest_magnitude(errors),
      {0.03, "Required of the default settings. Phantom 2026.0.1 was measured at 2.4%."});
  if (errors.empty()) result.checks.back().skipped = "no plateau is wide enough at this resolution";
}

}  // namespace

std::vector<Stretch> plateau_middles(const Tube& tube) {
  const std::vector<reference::Wave>& waves = tube.waves().waves;
  std::vector<Stretch> middles;
  for (std::size_t i = 1; i < waves.size(); ++i) {
    const reference::Ray& start = waves[i - 1].right();
    const double low = start.speed * tube.problem().end_time;
    const double high = waves[i].left().speed * tube.problem().end_time;
    if (high - low < kPlateauSpacings * tube.spacing_at(start.state.density)) continue;
    middles.push_back({std::lerp(low, high, 0.25), std::lerp(low, high, 0.75)});
  }
  return middles;
}

double tube_error(const Tube& tube, const Gas& gas, const std::string& variable) {
  return mean_error(tube.profile_of(gas).between(-kTubeWindow, kTubeWindow), tube.solution(),
                    variable);
}

double divergence_error(const Tube& tube, const Gas& gas) {
  if (gas.divergence.empty()) throw RunError("the snapshot has no MagneticDivergence");
  Profile profile;
  std::vector<double>& errors = profile.variables["divergence"];
  for (std::size_t i = 0; i < gas.size(); ++i) {
    profile.x.push_back(tube.x_of(gas.position[i]) / tube.problem().end_time);
    errors.push_back(tube.spacing_at(gas.density[i]) * std::abs(gas.divergence[i]) /
                     norm(gas.field[i]));
  }
  return mean(profile.between(tube.waves().leftmost_speed(), tube.waves().rightmost_speed())
                  .variables.at("divergence"));
}

void check_tube(const Tube& tube, const Gas& gas, Build build,
                const std::map<std::string, Limit>& required, SuiteResult& result) {
  const std::string name(tube.problem().name);
  const Profile profile = tube.profile_of(gas);
  record_solution(name, tube.solution(), -kTubeWindow, kTubeWindow, result);
  record_profile(name, name_of(build), profile, result);

  const Profile window = profile.between(-kTubeWindow, kTubeWindow);
  for (const std::string variable : {"density", "pressure", "vx", "by"}) {
    if (!profile.variables.contains(variable)) continue;
    result.add_check(
        check_name(build, name, "l1_" + variable),
        fmt::format("Mean absolute error of {} over the particles with |x| ≤ {}", variable,
                    kTubeWindow),
        mean_error(window, tube.solution(), variable),
        required.contains(variable) ? required.at(variable) : resolution_limit(tube, variable));
  }
  check_plateaus(tube, profile, build, result);
}

JumpFinder jumps_of(const Tube& tube) {
  return [&tube](const Gas& gas, std::size_t i) {
    return tube.is_at_jump(tube.x_of(gas.position[i]));
  };
}

}  // namespace parallax::suites::gas
