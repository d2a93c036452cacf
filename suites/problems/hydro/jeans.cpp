#include "base/units.hpp"
#include "suites/problems/gas/agreement.hpp"
#include "suites/problems/gas/profile.hpp"
#include "suites/problems/hydro/cosmic_slab.hpp"

// A faint wave in gas so warm that pressure takes a share s of gravity's pull, which the cold
// pancake cannot test. With gamma = 4/3 that share is constant as the universe expands, and the
// wave grows as a^p, where p² + p / 2 = 3 (1 - s) / 2.
namespace parallax::suites::hydro {
namespace {

constexpr double kWarmGamma = 4.0 / 3;
constexpr double kPressureShare = 2.0 / 3;
constexpr double kGrowthExponent = 0.5;
constexpr double kJeansContrast = 0.005;  // At a = 1. Terms of second order are as small.

static_assert(kGrowthExponent * (kGrowthExponent + 0.5) == 1.5 - 1.5 * kPressureShare);

CosmicSlab::Sheet jeans_sheet(double q, double a) {
  constexpr double kK = CosmicSlab::kWavenumber;
  const double contrast = kJeansContrast * std::pow(a, kGrowthExponent);
  const double displacement = -contrast / kK * std::sin(kK * q);
  const double sound_speed_squared = 1.5 * kPressureShare * std::pow(kHubble / kK, 2) / a;
  return {displacement, kGrowthExponent * kHubble / std::sqrt(a) * displacement,
          sound_speed_squared / (kWarmGamma * (kWarmGamma - 1)) *
              std::pow(1 + contrast * std::cos(kK * q), kWarmGamma - 1)};
}

Experiment jeans_wave(Context& context) {
  const CosmicSlab slab = CosmicSlab::of(context);
  context.describe("Jeans wave",
                   slab.describe() + ", with γ = 4/3 and a pressure that offsets 2/3 of gravity");
  const Gas start = slab.initial_gas([](double q) { return jeans_sheet(q, CosmicSlab::kStart); });
  const double speed = jeans_sheet(-CosmicSlab::kLength / 4, 1).velocity;
  const gas::Solution solution = [speed](double x) {
    return std::map<std::string, double>{
        {"vx", jeans_sheet(x * CosmicSlab::kLength, 1).velocity / speed}};
  };
  const Limit gravity = slab.gravity_limit();
  const Limit limit{2 * (gravity.value + slab.smoothing()),
                    gravity.basis +
                        " Smoothing with a kernel of standard deviation σ adds (k σ)². Pressure "
                        "offsets most of gravity, which doubles the effect of both."};

  const auto profile_of = [=](const Gas& gas) {
    gas::Profile profile;
    for (std::size_t i = 0; i < gas.size(); ++i) {
      profile.x.push_back(slab.home_of(i) / CosmicSlab::kLength);
      profile.variables["vx"].push_back(gas.velocity[i][0] / speed);
    }
    return profile;
  };
  const Signal idle = idle_error(gas::mean_error(profile_of(start), solution, "vx"));

  const auto truth = [=](const Runs& runs, Build build, SuiteResult& result) {
    const gas::Profile profile = profile_of(gas::outcome_of(runs, build));
    gas::record_solution("jeans", solution, -0.5, 0.5, result);
    gas::record_profile("jeans", name_of(build), profile, result);
    result.add_baseline_check(gas::check_name(build, "jeans", "l1_vx"),
                              "Mean absolute error of vx against linear theory, over its amplitude",
                              gas::mean_error(profile, solution, "vx"), limit.against(idle));
  };
  return {gas::runs_of(context.runner, "jeans", start, slab.settings(kWarmGamma)),
          {{.truth = truth}, gas::densities_agree(context, "jeans")}};
}

const Registration kJeansCase({"hydro", "jeans", jeans_wave, 9});

}  // namespace
}  // namespace parallax::suites::hydro
