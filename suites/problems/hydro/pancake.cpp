#include <fmt/core.h>

#include "base/units.hpp"
#include "reference/zeldovich_wave.hpp"
#include "suites/problems/gas/agreement.hpp"
#include "suites/problems/gas/profile.hpp"
#include "suites/problems/hydro/cosmic_slab.hpp"

// A plane wave in cold gas. It ends at turnaround, so nothing converges in physical coordinates and
// any heating beyond the adiabatic is an error.
namespace parallax::suites::hydro {
namespace {

constexpr double kPancakeContrast = 0.5;
constexpr double kColdEnergy = 0.1;  // (km/s)²; pressure changes the motion by under 1e-5.

/// The density of the sheet that started at q, over the mean density.
double sheet_density(double q, double a) {
  return 1 / (1 - kPancakeContrast * a * std::cos(CosmicSlab::kWavenumber * q));
}

CosmicSlab::Sheet pancake_sheet(double q, double a) {
  const reference::ZeldovichWave wave(1, CosmicSlab::kLength, kPancakeContrast, a);
  return {wave.displacement(q), kHubble * wave.velocity(q),
          kColdEnergy * std::pow(sheet_density(q, a) / (a * a * a), gas::kMonatomic - 1)};
}

double final_speed() { return pancake_sheet(-CosmicSlab::kLength / 4, 1).velocity; }

/// At a = 1, against q over the wavelength, and with each variable in units of its own scale.
std::map<std::string, double> exact_pancake(double x) {
  const double q = x * CosmicSlab::kLength;
  const CosmicSlab::Sheet sheet = pancake_sheet(q, 1);
  return {{"density", sheet_density(q, 1)},
          {"energy", sheet.energy / kColdEnergy},
          {"vx", sheet.velocity / final_speed()}};
}

gas::Profile pancake_profile(const CosmicSlab& slab, const Gas& gas) {
  const double speed = final_speed();
  gas::Profile profile;
  for (std::size_t i = 0; i < gas.size(); ++i) {
    profile.x.push_back(slab.home_of(i) / CosmicSlab::kLength);
    profile.variables["density"].push_back(gas.density[i] / CosmicSlab::mean_density());
    profile.variables["energy"].push_back(gas.energy[i] / kColdEnergy);
    profile.variables["vx"].push_back(gas.velocity[i][0] / speed);
  }
  return profile;
}

/// The x of `exact_pancake` whose sheet ends at this place in the box.
double sheet_that_ends_at(double position) {
  constexpr int kIterations = 30;  // Each at least halves the error.
  const reference::ZeldovichWave wave(1, CosmicSlab::kLength, kPancakeContrast, 1);
  double q = 0;
  for (int iteration = 0; iteration < kIterations; ++iteration)
    q = position - CosmicSlab::kLength / 2 - wave.displacement(q);
  return q / CosmicSlab::kLength;
}

/// In GADGET's convention each sheet keeps its velocity, so that is judged where the particle is.
double pancake_error(const CosmicSlab& slab, const Gas& gas, const std::string& variable) {
  gas::Profile profile = pancake_profile(slab, gas);
  for (std::size_t i = 0; variable == "vx" && i < gas.size(); ++i)
    profile.x[i] = sheet_that_ends_at(gas.position[i][0]);
  return gas::mean_error(profile, exact_pancake, variable);
}

Experiment zeldovich_pancake(Context& context) {
  const CosmicSlab slab = CosmicSlab::of(context);
  context.describe("Zel'dovich pancake", slab.describe() + ", which is turnaround");
  const Gas cold = slab.initial_gas([](double q) { return pancake_sheet(q, CosmicSlab::kStart); });
  const Limit smoothed{0.005 + slab.smoothing(),
                       "Theory: 0.5% from the error of the motion, plus (k σ)² from smoothing with "
                       "a kernel of standard deviation σ."};

  const auto truth = [=](const Runs& runs, Build build, SuiteResult& result) {
    Gas start = gas::start_of(runs);
    for (std::size_t i = 0; i < start.size(); ++i)
      start.density.push_back(CosmicSlab::mean_density() *
                              sheet_density(slab.home_of(i), CosmicSlab::kStart));
    const Gas end = gas::outcome_of(runs, build);
    gas::record_solution("pancake", exact_pancake, -0.5, 0.5, result);
    gas::record_profile("pancake", name_of(build), pancake_profile(slab, end), result);
    for (const std::string variable : {"density", "energy", "vx"}) {
      const bool is_velocity = variable == "vx";
      result.add_check(gas::check_name(build, "pancake", "l1_" + variable),
                       fmt::format("Mean absolute error of {}, over {}", variable,
                                   is_velocity ? "its amplitude" : "that of uniform gas"),
                       pancake_error(slab, end, variable),
                       (is_velocity ? slab.gravity_limit() : smoothed)
                           .against(idle_error(pancake_error(slab, start, variable))));
    }
  };
  return {gas::runs_of(context.runner, "pancake", cold, slab.settings(gas::kMonatomic)),
          {{.truth = truth}, gas::densities_agree(context, "pancake")}};
}

const Registration kPancakeCase({"hydro", "pancake", zeldovich_pancake, 8});

}  // namespace
}  // namespace parallax::suites::hydro
