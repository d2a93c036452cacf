#include "suites/problems/gas/problem.hpp"

#include <fmt/core.h>

#include "suites/harness/measures/statistics.hpp"

namespace parallax::suites::gas {

double total_energy(const Gas& gas) {
  double total = 0;
  for (std::size_t i = 0; i < gas.size(); ++i) {
    total += gas.mass[i] * (gas.energy[i] + std::pow(norm(gas.velocity[i]), 2) / 2);
  }
  return total;
}

Signal exchanged_energy(const Gas& start, const Gas& end, double total) {
  double changes = 0;
  for (std::size_t i = 0; i < start.size(); ++i) {
    const double kinetic =
        (std::pow(norm(end.velocity.at(i)), 2) - std::pow(norm(start.velocity[i]), 2)) / 2;
    changes += start.mass[i] * (std::abs(kinetic) + std::abs(end.energy.at(i) - start.energy[i]));
  }
  // What one particle gives up, another takes.
  return {changes / 2 / std::abs(total), "the share of the energy that the run has exchanged"};
}

void check_energy(const Runs& runs, Build build, const std::string& problem, const Limit& limit,
                  SuiteResult& result) {
  const RunOutput& run = runs[build];
  const Gas first = start_of(runs);
  if (run.energy.columns.empty()) runs.runner().require(Feature::kEnergyLog);
  const std::string path = fmt::format("energies/{}/{}/", problem, name_of(build));
  const std::vector<double>& potential = run.energy.column("potential");
  const double start = total_energy(first) + potential.front();
  std::vector<double> change(potential.size(), -start / std::abs(start));
  for (const char* part : {"kinetic", "thermal", "potential"}) {
    const std::vector<double>& values = run.energy.column(part);
    for (std::size_t row = 0; row < change.size(); ++row) {
      change[row] += values[row] / std::abs(start);
    }
    result.add_array(path + part, values);
  }
  result.add_array(path + "time", run.energy.column("time"));
  result.add_array(path + "change", change);

  // The engine writes that log itself, so the energy of the last snapshot is checked too.
  const Gas end = read_gas(run.snapshots.back());
  change.push_back((total_energy(end) + potential.back()) / start - 1);
  result.add_check(check_name(build, problem, "energy"),
                   "Largest relative change of the total energy during the run",
                   largest_magnitude(change), limit.against(exchanged_energy(first, end, start)));
}

}  // namespace parallax::suites::gas
