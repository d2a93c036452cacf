#include <fmt/core.h>

#include <complex>
#include <numbers>

#include "reference/shear_mode.hpp"
#include "suites/problems/gas/agreement.hpp"

// Two smooth shear layers in gas of unit density and sound speed, seeded with their growing mode.
namespace parallax::suites::hydro {
namespace {

using gas::Gas;
using gas::Triple;

using reference::ShearMode;

constexpr reference::ShearFlow kStreams{1, 1.5, 0.5, 1};
constexpr double kModeLength = 1.5;
constexpr double kSeedVelocity = 0.01;  // Small enough to stay linear.
constexpr int kModeOutputs = 4;

std::complex<double> phase_at(double x) {
  return std::polar(1.0, 2 * std::numbers::pi * x / kModeLength);
}

Gas seeded_streams(const ShearMode& mode, int n) {
  const double spacing = kStreams.period / n;
  const int along = static_cast<int>(std::lround(kModeLength / spacing));
  Gas gas;
  gas.box = {kModeLength, kStreams.period, gas::kSlabWidth * spacing};
  for (const Triple& site : gas::cubic_lattice({along, n, gas::kSlabWidth}, spacing)) {
    const ShearMode::Amplitudes here = mode.at(site[1]);
    const std::complex<double> seed = kSeedVelocity * phase_at(site[0]);
    // The masses carry the mode's density, so that the lattice can stay even.
    const double density = 1 + std::real(seed * here.pressure);
    gas.add(site,
            {kStreams.velocity(site[1]) + std::real(seed * here.vx), std::real(seed * here.vy), 0},
            density * std::pow(spacing, 3),
            std::pow(density, gas::kMonatomic - 1) / (gas::kMonatomic * (gas::kMonatomic - 1)));
  }
  return gas;
}

/// The least-squares amplitude of the mode in vy.
double mode_amplitude(const ShearMode& mode, const Gas& gas) {
  double overlap = 0;
  double norm = 0;
  for (std::size_t i = 0; i < gas.size(); ++i) {
    const Triple& at = gas.position[i];
    if (!std::isfinite(at[1])) return std::nan("");
    const double pattern = std::real(mode.at(at[1]).vy * phase_at(at[0]));
    overlap += pattern * gas.velocity[i][1];
    norm += pattern * pattern;
  }
  return overlap / norm;
}

Limit growth_limit(int n) {
  const double wavenumber = 2 * std::numbers::pi / kModeLength;
  const double inverse_half_width = 2 * std::numbers::pi * kStreams.sharpness / kStreams.period;
  return {2 * std::pow(gas::kKernelWidth / n * std::hypot(wavenumber, inverse_half_width), 2),
          "Theory: 2 σ² (k² + 1 / a²), the loss from smoothing a mode of wavenumber k and a layer "
          "of half width a with a kernel of standard deviation σ.",
          idle_error(1)};
}

Experiment shear_layers(Context& context) {
  const std::string name = "kelvin-helmholtz";
  const int n = context.by_size(20, 32, 96);
  const double end = context.by_size(1.0, 2.0, 2.0);
  const ShearMode mode(kStreams, kModeLength);
  std::vector<double> times;
  for (int output = 0; output <= kModeOutputs; ++output) {
    times.push_back(end * output / kModeOutputs);
  }
  Settings settings = gas::settings_until(end, gas::kMonatomic);
  settings["output.times"] = std::vector<double>(times.begin() + 1, times.end());
  const Gas start = seeded_streams(mode, n);
  context.describe(
      "Kelvin-Helmholtz mode",
      fmt::format("{} particles in two streams at Mach ±{:g}, until t = {:g}; linear theory gives "
                  "a growth rate of {:.4g}",
                  start.size(), kStreams.speed, end, mode.growth_rate()));

  const auto truth = [=](const Runs& runs, Build build, SuiteResult& result) {
    std::vector<double> amplitudes{mode_amplitude(mode, gas::start_of(runs))};
    for (const std::filesystem::path& snapshot : runs[build].snapshots) {
      amplitudes.push_back(mode_amplitude(mode, gas::read_gas(snapshot)));
    }
    const double rate = std::log(amplitudes.at(kModeOutputs) / amplitudes.front()) / end;
    result.add_baseline_check(gas::check_name(build, name, "growth_rate"),
                              "Relative error of the mode's mean growth rate against linear theory",
                              std::abs(rate / mode.growth_rate() - 1), growth_limit(n));
    result.add_array("shear_mode/time", times);
    result.add_array("shear_mode/rate", {mode.growth_rate()});
    result.add_array("shear_mode/" + name_of(build), amplitudes);
  };
  return {gas::runs_of(context.runner, name, start, settings),
          {{.truth = truth}, gas::densities_agree(context, name, {}, kModeOutputs - 1)}};
}

const Registration kShearCase({"hydro", "kelvin-helmholtz", shear_layers, 7});

}  // namespace
}  // namespace parallax::suites::hydro
