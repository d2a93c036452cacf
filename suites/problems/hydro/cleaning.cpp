#include <fmt/core.h>

#include <numbers>

#include "suites/problems/gas/agreement.hpp"
#include "suites/problems/gas/profile.hpp"

// A field along x that varies along x alone is all divergence, so what remains of it is read from
// the field itself and not from the engine's estimate of div B.
namespace parallax::suites::hydro {
namespace {

using gas::Gas;
using gas::Triple;

constexpr int kRippleLength = 16;  // in particles
constexpr double kMeanField = 0.5;
constexpr double kRipple = 0.01;
constexpr double kCleaningEnd = 1.5;  // in sound-crossing times

Gas rippled_field() {
  constexpr double kSpacing = 1.0 / kRippleLength;
  Gas gas;
  gas.box = {1, gas::kSlabWidth * kSpacing, gas::kSlabWidth * kSpacing};
  for (const Triple& site :
       gas::cubic_lattice({kRippleLength, gas::kSlabWidth, gas::kSlabWidth}, kSpacing)) {
    gas.add(site, {}, std::pow(kSpacing, 3), 1 / (gas::kMonatomic * (gas::kMonatomic - 1)));
    gas.field.push_back({kMeanField + kRipple * std::sin(2 * std::numbers::pi * site[0]), 0, 0});
  }
  return gas;
}

gas::Profile field_profile(const Gas& gas) {
  gas::Profile profile;
  for (std::size_t i = 0; i < gas.size(); ++i) {
    profile.x.push_back(gas.position[i][0]);
    profile.variables["bx"].push_back(gas.field[i][0]);
  }
  return profile;
}

Experiment cleaning_of_ripple(Context& context) {
  context.describe("Cleaning",
                   fmt::format("Bx = {:g} + {:g} sin(2π x) on {} × {}² particles without "
                               "resistivity, for {:g} sound-crossing times",
                               kMeanField, kRipple, kRippleLength, gas::kSlabWidth, kCleaningEnd));
  Settings settings = gas::settings_until(kCleaningEnd, gas::kMonatomic);
  settings["hydro.resistivity"] = 0.0;
  const gas::Solution clean = [](double) {
    return std::map<std::string, double>{{"bx", kMeanField}};
  };
  const gas::Profile planted = field_profile(rippled_field());

  const auto truth = [=](const Runs& runs, Build build, SuiteResult& result) {
    const gas::Profile profile = field_profile(gas::outcome_of(runs, build));
    gas::record_solution("cleaning", clean, 0, 1, result);
    gas::record_profile("cleaning", "start", planted, result);
    gas::record_profile("cleaning", name_of(build), profile, result);
    result.add_check(
        gas::check_name(build, "cleaning", "remainder"),
        "Mean absolute departure of Bx from a uniform field, over that at the start",
        gas::mean_error(profile, clean, "bx") / gas::mean_error(planted, clean, "bx"),
        {0.1,
         "Theory: a wave that is damped over a length l decays at least at the rate k² c l or "
         "c / 2l. For l from 1 to 5 spacings that leaves under 10%. Without cleaning all "
         "remains.",
         idle_error(1)});
  };
  return {gas::runs_of(context.runner, "cleaning", rippled_field(), settings),
          {{.truth = truth}, gas::densities_agree(context, "cleaning")}};
}

const Registration kCleaningCase({"hydro", "cleaning", cleaning_of_ripple, 4});

}  // namespace
}  // namespace parallax::suites::hydro
