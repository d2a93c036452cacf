#include <cmath>
#include <span>

#include "reference/growth.hpp"
#include "suites/harness/measures/statistics.hpp"
#include "suites/problems/dmo_box/cases.hpp"

namespace parallax::suites::dmo_box {
namespace {

/// The spectrum of the linear field behind 2LPT initial conditions. Their displacement is
/// psi_1 + psi_2, and in the matter era their velocity is a H f (psi_1 + 2 psi_2), which together
/// give psi_1. A lattice displaced by a small fraction of that has no higher orders to speak of.
PowerSpectrum first_order_spectrum(const Box& box, io::ParticleSet ic) {
  constexpr double kFraction = 1e-4;
  const double stored_velocity_per_displacement =
      std::sqrt(kStartTime) * kHubble * reference::expansion_rate(kWmap7.omega_m, kStartTime) *
      reference::growth_rate(kWmap7.omega_m, kStartTime);
  io::ParticleArrays& particles = ic.particles;
  for (std::size_t i = 0; i < particles.size(); ++i) {
    std::uint64_t site = particles.ids[i] - 1;
    for (int axis = 2; axis >= 0; --axis, site /= box.side) {
      const double q = static_cast<double>(site % box.side) * box.spacing();
      double& x = particles.coordinates[i][axis];
      x = q + kFraction * (2 * std::remainder(x - q, box.length) -
                           particles.velocities[i][axis] / stored_velocity_per_displacement);
    }
  }
  PowerSpectrum spectrum = measure_spectrum(ic, box.spectrum_mesh());
  for (double& power : spectrum.power) power /= kFraction * kFraction;
  return spectrum;
}

void check_initial_spectrum(const Box& box, const std::filesystem::path& file, Build build,
                            SuiteResult& result) {
  const std::string name = name_of(build);
  io::ParticleSet ic = io::read_snapshot(file);

  const int half_nyquist = box.side / 4;
  const PowerSpectrum theory = box.linear_spectrum(kStartTime).below(half_nyquist);
  result.add_array("initial_spectrum/k", theory.k);
  result.add_array("initial_spectrum/theory", theory.power);
  const auto largest_error = [&](const std::string& array, const PowerSpectrum& spectrum) {
    const std::vector<double> power = spectrum.below(half_nyquist).power;
    result.add_array(array, power);
    return largest_magnitude(relative_differences(power, theory.power));
  };

  result.add_baseline_check(
      name + ".initial_spectrum",
      "Largest relative difference of the initial P(k) from linear theory, below half "
      "the particle Nyquist frequency",
      largest_error("initial_spectrum/" + name, measure_spectrum(ic, box.spectrum_mesh())),
      {0.045,
       "Measured noise: second-order coupling scatters a shell by 0.9% rms between seeds of the "
       "smoke box. The limit is five times that."});
  result.add_baseline_check(
      name + ".initial_first_order",
      "Largest relative difference from linear theory of the first-order P(k), which "
      "initial positions and velocities give together",
      largest_error("initial_spectrum/first_order/" + name,
                    first_order_spectrum(box, std::move(ic))),
      {0.002,
       "Theory: with fixed amplitudes it is exact, but for aliasing in the "
       "measurement of up to 0.1%. The limit is twice that."});
}

const Registration kInitialSpectrumCase(case_of("initial-spectrum", initial_spectrum, 1));

}  // namespace

// Each build makes initial conditions, which are compared with linear theory. The problem is their
// first steps.
Experiment initial_spectrum(const Box& box, Context& context) {
  const auto truth = [box, &context](const Runs& runs, Build build, SuiteResult& result) {
    if (runs.runner().tools_of(build) != build) return;
    check_initial_spectrum(box, initial_conditions(box, build, context), build, result);
    if (runs.runner().supports(Feature::kTools)) return;
    for (Check& check : std::span(result.checks).last(2)) {
      if (check.passed()) check.skipped = "the initial conditions are sound, but not this code's";
    }
  };
  const Problem start{initial_conditions(box, Build::kCpu, context),
                      box.run_until(1.02 * kStartTime)};
  return {Runs(context.runner, "{}-start", start), {{.truth = truth, .part = "initial_spectrum"}}};
}

}  // namespace parallax::suites::dmo_box
