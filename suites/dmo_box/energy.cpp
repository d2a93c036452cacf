#include "suites/analysis/statistics.hpp"
#include "suites/dmo_box/checks.hpp"
#include "suites/harness/common_checks.hpp"

namespace parallax::suites::dmo_box {

void check_energy(const RunOutput& run, Build build, SuiteResult& result) {
  const std::vector<double>& times = run.energy.column("time");
  std::vector<double> scaled_kinetic = run.energy.column("kinetic");
  for (std::size_t i = 0; i < times.size(); ++i) scaled_kinetic[i] *= times[i];
  const double scale = largest_magnitude(scaled_kinetic);
  std::vector<double> imbalance = run.energy.column("imbalance");
  for (double& value : imbalance) value /= scale;

  const std::string name = name_of(build);
  result.add_array("energy/" + name + "/a", times);
  result.add_array("energy/" + name + "/imbalance", imbalance);
  // The first row is balanced by definition, so alone it shows nothing.
  imbalance.erase(imbalance.begin());
  result.add_check(
      name + ".energy", "Largest Layzer-Irvine imbalance of the run, over its largest a K",
      largest_magnitude(imbalance),
      {0.005,
       "Theory: with steps of sqrt(2 η softening / acceleration) and η = 0.025, leapfrog misses "
       "the energy of the tightest orbit by about η / 6 = 0.4%. The forces add 0.1%.",
       kinetic_range(run.energy)});
}

}  // namespace parallax::suites::dmo_box
