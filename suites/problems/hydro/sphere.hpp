#pragma once

#include <functional>
#include <string>

#include "reference/radial_state.hpp"
#include "suites/problems/gas/problem.hpp"
#include "suites/problems/gas/profile.hpp"

// Spherical flows of monatomic gas.
namespace parallax::suites::hydro {

using gas::Gas;
using gas::Triple;

/// Density, pressure and the radial velocity "vr" of each particle, against its radius.
gas::Profile radial_profile(const Gas& gas, const Triple& centre);

/// The same variables of an exact flow, which is mirrored at the centre.
gas::Solution radial_solution(std::function<reference::RadialState(double radius)> state_at);

struct SphericalProblem {
  std::string name;
  gas::Solution solution;
  double particle_mass;
  double outer_radius;                        ///< Of the region that is judged.
  std::vector<std::string> judged_variables;  ///< Those of a profile, or "log_density".
  gas::Profile start;
};

/// Judges one build's L1 errors, and keeps its profile for the report.
void check_sphere(const SphericalProblem& sphere, const gas::Profile& profile, Build build,
                  SuiteResult& result);

}  // namespace parallax::suites::hydro
