#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "suites/harness/measures/particles.hpp"
#include "suites/harness/measures/statistics.hpp"
#include "suites/harness/verdicts/build_checks.hpp"
#include "suites/problems/cluster/checks.hpp"
#include "suites/problems/subgrid/setup.hpp"

namespace parallax::suites::cluster {
namespace {

const Limit kClosedBudget{1e-5, "Required. Each exchange rounds to 6e-8 of a particle, at random."};

/// The mass of each element, summed from the particles and not taken from the engine's log.
std::array<double, kElements> elements_in(const io::ParticleSet& snapshot) {
  const io::ParticleArrays& particles = snapshot.particles;
  std::array<double, kElements> sums{};
  for (const int type : kBaryonTypes) {
    const std::vector<float>& shares =
        subgrid::field_of(snapshot, type, io::BaryonField::kElements);
    for (std::size_t i = 0, row = 0; i < particles.size(); ++i) {
      if (particles.types[i] != type) continue;
      for (double& sum : sums) sum += static_cast<double>(particles.masses[i]) * shares.at(row++);
    }
  }
  return sums;
}

double baryons_in(const io::ParticleArrays& particles) {
  double mass = 0;
  for (std::size_t i = 0; i < particles.size(); ++i)
    mass += std::ranges::count(kBaryonTypes, particles.types[i]) > 0 ? particles.masses[i] : 0;
  return mass;
}

void check_masses(double first_mass, const RunOutput& run, const std::string& build,
                  SuiteResult& result) {
  const Table& log = run.subgrid;
  const io::ParticleSet end = read_in_id_order(run.snapshots.back());
  std::vector<double> baryons = log.column("gas_mass");
  for (std::size_t row = 0; row < baryons.size(); ++row)
    baryons[row] = (baryons[row] + log.column("star_mass")[row] +
                    log.column("black_hole_particle_mass")[row]) /
                       first_mass -
                   1;
  result.add_array("budgets/" + build + "/baryons", baryons);
  baryons.push_back(baryons_in(end.particles) / first_mass - 1);
  const Signal converted{log.column("star_mass").back() / first_mass,
                         "the share of the baryons that the run has turned into stars"};
  result.add_check(build + ".baryon_budget",
                   "Largest relative change of the mass in gas, stars and black holes",
                   largest_magnitude(baryons), kClosedBudget.against(converted));

  const std::array<double, kElements> found = elements_in(end);
  std::vector<double> errors, worst(log.column("time").size());
  for (int e = 0; e < kElements; ++e) {
    const double first = first_mass * (e == 0   ? reference::kHydrogenShare
                                       : e == 1 ? 1 - reference::kHydrogenShare
                                                : 0);
    const std::vector<double>& made = log.column(fmt::format("made_{}", kElementNames[e]));
    const std::vector<double>& held = log.column(fmt::format("mass_{}", kElementNames[e]));
    errors.push_back(found[e] / (first + made.back()) - 1);
    for (std::size_t row = 0; row < worst.size(); ++row) {
      if (held[row] == first + made[row]) continue;
      errors.push_back(held[row] / (first + made[row]) - 1);
      worst[row] = std::max(worst[row], std::abs(errors.back()));
    }
  }
  result.add_array("budgets/" + build + "/elements", worst);
  result.add_check(build + ".element_budget",
                   "Largest relative difference of an element's mass from that of the start plus "
                   "what stars have made",
                   largest_magnitude(errors), kClosedBudget.against(converted));
}

void check_models_acted(const Table& log, const std::string& build, SuiteResult& result) {
  std::string idle;
  int count = 0;
  for (const char* column : {"energy_radiation", "stars", "wind_launches", "made_O", "energy_snia",
                             "seeds", "energy_black_holes"}) {
    if (std::abs(log.column(column).back()) > 0) continue;
    idle += fmt::format("; {} is 0", column);
    ++count;
  }
  result.add_check(
      build + ".idle_models",
      fmt::format("Models that did nothing. The run has {:g} star particles and {:g} black holes{}",
                  log.column("stars").back(), log.column("black_holes").back(), idle),
      count, {0, "Exact: a model that does nothing is not tested."});
}

}  // namespace

void check_budgets(const std::filesystem::path& ic, const RunOutput& run, Build build,
                   SuiteResult& result) {
  const std::string name = name_of(build);
  check_models_acted(run.subgrid, name, result);
  check_masses(baryons_in(io::read_snapshot(ic).particles), run, name, result);
  const Limit leapfrog{0.01,
                       "Theory: leapfrog misses the energy of the tightest orbit by about η / 6, "
                       "which is at most 0.9% here. The forces add 0.1%."};
  result.add_array("budgets/" + name + "/energy",
                   check_cosmic_energy(name + ".energy_budget", run, leapfrog, result));
  result.add_array("budgets/" + name + "/energy_a", run.energy.column("time"));
  for (const auto& [column, values] : run.subgrid.columns) {
    if (!column.starts_with("made_") && !column.starts_with("beyond_"))
      result.add_array(fmt::format("history/{}/{}", name, column), values);
  }
}

void check_subgrid_transfers(const RunOutput& run, SuiteResult& result) {
  double bytes = 0;
  for (const char* stage : kSubgridStages) bytes += run.stage_bytes_to_host.at(stage);
  const auto steps = static_cast<double>(run.steps.column("step").size());
  result.add_check("gpu.subgrid_transfers",
                   "Bytes that subgrid physics copies to the host, per step and rank, beside those "
                   "that it sends to other ranks",
                   bytes / steps / run.hardware.ranks,
                   {2048,
                    "Theory: a step reads back at most about ten sums of 200 bytes, whatever the "
                    "particles' number."});
}

}  // namespace parallax::suites::cluster
