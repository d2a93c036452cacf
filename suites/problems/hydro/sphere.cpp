#include "suites/problems/hydro/sphere.hpp"

#include <fmt/core.h>

namespace parallax::suites::hydro {
namespace {

gas::Profile judged_part(const SphericalProblem& sphere, const gas::Profile& profile) {
  gas::Profile part = profile.between(0, sphere.outer_radius);
  std::vector<double>& logarithms = part.variables["log_density"];
  for (const double density : part.variables.at("density")) logarithms.push_back(std::log(density));
  return part;
}

}  // namespace

gas::Profile radial_profile(const Gas& gas, const Triple& centre) {
  gas::Profile profile{{}, {{"density", gas.density}}};
  for (std::size_t i = 0; i < gas.size(); ++i) {
    Triple offset{};
    double outwards = 0;
    for (int axis = 0; axis < 3; ++axis) {
      offset[axis] = gas.position[i][axis] - centre[axis];
      outwards += offset[axis] * gas.velocity[i][axis];
    }
    profile.x.push_back(gas::norm(offset));
    profile.variables["vr"].push_back(outwards / profile.x.back());
    profile.variables["pressure"].push_back((gas::kMonatomic - 1) * gas.density[i] * gas.energy[i]);
  }
  return profile;
}

gas::Solution radial_solution(std::function<reference::RadialState(double radius)> state_at) {
  return [state_at = std::move(state_at)](double radius) {
    const reference::RadialState state = state_at(std::abs(radius));
    return std::map<std::string, double>{
        {"density", state.density}, {"pressure", state.pressure}, {"vr", state.velocity}};
  };
}

void check_sphere(const SphericalProblem& sphere, const gas::Profile& profile, Build build,
                  SuiteResult& result) {
  gas::record_solution(sphere.name, sphere.solution, 0, sphere.outer_radius, result);
  gas::record_profile(sphere.name, name_of(build), profile, result);
  const gas::Profile judged = judged_part(sphere, profile);
  const gas::Profile start = judged_part(sphere, sphere.start);
  const gas::Solution exact = [&](double radius) {
    std::map<std::string, double> values = sphere.solution(radius);
    values["log_density"] = std::log(values.at("density"));
    return values;
  };
  for (const std::string& variable : sphere.judged_variables) {
    const Limit resolution{
        gas::displaced_error(exact, variable, gas::kSupport, sphere.particle_mass, 0,
                             sphere.outer_radius, [](double radius) { return radius * radius; }),
        "Theory: the error of the exact solution when it is displaced by the kernel's support "
        "radius, below which SPH resolves nothing."};
    result.add_baseline_check(
        gas::check_name(build, sphere.name, "l1_" + variable),
        fmt::format("Mean absolute error of {} over the particles with r ≤ {:g}", variable,
                    sphere.outer_radius),
        gas::mean_error(judged, exact, variable),
        gas::below_idle_error(resolution, gas::mean_error(start, exact, variable)));
  }
}

}  // namespace parallax::suites::hydro
