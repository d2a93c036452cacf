#include <cmath>

#include "reference/growth.hpp"
#include "suites/analysis/statistics.hpp"
#include "suites/dmo_box/checks.hpp"

namespace parallax::suites::dmo_box {

void check_linear_growth(const Box& box, const Engines& engines, Build build, SuiteResult& result) {
  constexpr double kFaintness = 1e-3;
  const std::vector<double> times{0.1, 0.2, 0.35, 0.5, 0.75, 1.0};
  const std::string name = name_of(build);
  const std::filesystem::path ic =
      engines.make_ic(engines.own(build), name + "-growth-ic",
                      box.recipe(1 / times.front() - 1, kFaintness * kWmap7.sigma8));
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
      {0.0025 + 0.0037 * std::pow(32.0 / box.side, 2),
       "Theory: a force that is off by e changes this growth by e. The limit adds 0.25% for the "
       "solver to the 0.37% (32/n)² by which a lattice of n³ particles falls short of a fluid.",
       idle_error(1 - 1 / theory.back())});
  result.add_array("growth/a", times);
  result.add_array("growth/theory", theory);
  result.add_array("growth/" + name, measured);
}

}  // namespace parallax::suites::dmo_box
