#include "reference/sedov.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "suites/harness/measures/statistics.hpp"
#include "suites/problems/gas/agreement.hpp"
#include "suites/problems/hydro/sphere.hpp"

// A unit of energy in a unit box of gas at unit density.
namespace parallax::suites::hydro {
namespace {

constexpr Triple kBlastCentre{0.5, 0.5, 0.5};
constexpr double kBlastEnd = 0.06;       // The shock is then at r = 0.37.
constexpr double kAmbientEnergy = 1e-5;  // The Mach number stays above 700.

Gas blast_on_lattice(int side) {
  const double spacing = 1.0 / side;
  const double mass = std::pow(spacing, 3);
  Gas gas;
  gas.box = {1, 1, 1};
  for (const Triple& site : gas::cubic_lattice({side, side, side}, spacing)) {
    const bool heated = separation(site, kBlastCentre) < spacing;
    gas.add(site, {}, mass, heated ? 1 / (8 * mass) : kAmbientEnergy);
  }
  return gas;
}

/// Where the density peaks: the mean radius of the densest hundredth of the particles. They are
/// counted off, since on a lattice rounding decides how many equal a threshold.
double radius_of_peak(const gas::Profile& profile) {
  const std::vector<double>& density = profile.variables.at("density");
  std::vector<std::size_t> order(density.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::size_t i) { return std::pair(-density[i], i); });
  order.resize((order.size() + 99) / 100);
  std::vector<double> radii;
  radii.reserve(order.size());
  for (const std::size_t i : order) radii.push_back(profile.x[i]);
  return mean(radii);
}

Experiment sedov_blast(Context& context) {
  const int side = context.by_size(32, 48, 256);
  context.describe("Sedov blast",
                   fmt::format("{}³ particles, of which 8 are heated, with individual time "
                               "steps until t = {:g}",
                               side, kBlastEnd));
  const reference::SedovBlast blast(gas::kMonatomic, 1, 1);
  const double shock_radius = blast.shock_radius(kBlastEnd);

  const auto truth = [=](const Runs& runs, Build build, SuiteResult& result) {
    Gas start = gas::start_of(runs);
    start.density.assign(start.size(), 1);
    // The shell is thinner than a kernel, so the density itself errs as much in a good run as in
    // uniform gas. Its logarithm sees the cavity.
    const SphericalProblem sphere{
        "sedov",
        radial_solution([&](double radius) { return blast.at(radius, kBlastEnd); }),
        std::pow(side, -3),
        0.5,
        {"log_density", "pressure", "vr"},
        radial_profile(start, kBlastCentre)};
    const gas::Profile profile = radial_profile(gas::outcome_of(runs, build), kBlastCentre);
    check_sphere(sphere, profile, build, result);
    result.add_baseline_check(
        gas::check_name(build, "sedov", "shock_radius"),
        "Relative error of the shock's radius, taken as the mean radius of the densest 1% of the "
        "particles",
        std::abs(radius_of_peak(profile) / shock_radius - 1),
        {0.02, "Required of the default settings. An energy that is 10% off moves it that far.",
         idle_error(std::abs(radius_of_peak(sphere.start) / shock_radius - 1))});
    gas::check_energy(runs, build, "sedov",
                      {0.005,
                       "Required of the default settings. Phantom 2026.0.1 was measured at 0.19% "
                       "with 32³ particles."},
                      result);
  };
  // The shock has passed over, or is close to, every particle that moves.
  const auto everywhere = [](const Gas&, std::size_t) { return true; };
  return {gas::runs_of(context.runner, "sedov", blast_on_lattice(side),
                       gas::settings_until(kBlastEnd, gas::kMonatomic)),
          {{.truth = truth}, gas::densities_agree(context, "sedov", everywhere)}};
}

const Registration kSedovCase({"hydro", "sedov", sedov_blast, 5});

}  // namespace
}  // namespace parallax::suites::hydro
