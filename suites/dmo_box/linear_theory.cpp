#include <fmt/core.h>

#include <cmath>

#include "reference/growth.hpp"
#include "suites/analysis/statistics.hpp"
#include "suites/dmo_box/checks.hpp"

namespace parallax::suites::dmo_box {

std::filesystem::path check_initial_spectrum(const Box& box, const Engines& engines, Build build,
                                             SuiteResult& result) {
  const std::string name = name_of(build);
  std::filesystem::path ic =
      engines.make_ic(build, name + "-ic", box.recipe(kStartRedshift, kWmap7.sigma8));

  const int half_nyquist = box.side / 4;
  const PowerSpectrum measured =
      measure_spectrum(io::read_snapshot(ic), box.spectrum_mesh()).below(half_nyquist);
  const PowerSpectrum theory = box.linear_spectrum(kStartTime).below(half_nyquist);
  result.add_array("initial_spectrum/k", theory.k);
  result.add_array("initial_spectrum/theory", theory.power);
  result.add_array("initial_spectrum/" + name, measured.power);
  result.add_check(name + ".initial_spectrum",
                   "Largest relative difference of the initial P(k) from linear theory, below half "
                   "the particle Nyquist frequency",
                   largest_magnitude(relative_differences(measured.power, theory.power)),
                   {0.02,
                    "Measured noise: with fixed amplitudes only second-order coupling scatters a "
                    "shell, by at most 0.4% rms between seeds. The limit is five times that."});
  return ic;
}

void check_linear_growth(const Box& box, const Engines& engines, Build build, SuiteResult& result) {
  constexpr double kFaintness = 1e-3;
  const std::vector<double> times{0.1, 0.2, 0.35, 0.5, 0.75, 1.0};
  const std::string name = name_of(build);
  const std::filesystem::path ic = engines.make_ic(
      build, name + "-growth-ic", box.recipe(1 / times.front() - 1, kFaintness * kWmap7.sigma8));
  Settings settings = box.run_until(times.back());
  settings["output.times"] = std::vector(times.begin() + 1, times.end());
  const RunOutput run = engines.run(build, name + "-growth", ic, settings);

  const auto amplitude = [&](const std::filesystem::path& file) {
    return std::sqrt(measure_spectrum(io::read_snapshot(file), box.spectrum_mesh()).power.at(0));
  };
  const double initial = amplitude(ic);
  std::vector<double> measured{1};
  for (const auto& snapshot : run.snapshots) measured.push_back(amplitude(snapshot) / initial);
  remove_snapshots(run);
  std::vector<double> theory(times.size());
  for (std::size_t i = 0; i < times.size(); ++i) {
    theory[i] = reference::growth_factor(kWmap7.omega_m, times[i]) /
                reference::growth_factor(kWmap7.omega_m, times.front());
  }

  result.add_check(
      name + ".linear_growth",
      "Largest relative error in the growth of the longest waves from z = 9 to 0, in a "
      "box with 1/1000 of the usual amplitude",
      largest_magnitude(relative_differences(measured, theory)),
      {0.005,
       "Theory: a force that is off by e changes this growth by 1.2 e. The limit "
       "allows e = 0.4%: 0.25% for the solver and 0.15% for the discrete lattice."});
  result.add_array("growth/a", times);
  result.add_array("growth/theory", theory);
  result.add_array("growth/" + name, measured);
}

}  // namespace parallax::suites::dmo_box
