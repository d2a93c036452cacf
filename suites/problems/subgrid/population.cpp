#include <fmt/core.h>

#include <cmath>
#include <numeric>

#include "reference/published.hpp"
#include "suites/harness/measures/particles.hpp"
#include "suites/harness/measures/statistics.hpp"
#include "suites/problems/subgrid/setup.hpp"

// One star particle in frozen, primordial gas.
namespace parallax::suites::subgrid {
namespace {

constexpr double kStarMetallicity = reference::kPopulationMetallicity;
constexpr std::array kAgesMyr{10.0, 30.0, 100.0, 300.0, 1000.0, 3000.0, 10000.0};

/// The mass of each element in the gas, and then its heat.
std::valarray<double> contents_of_gas(const std::filesystem::path& file) {
  const io::ParticleSet snapshot = read_in_id_order(file);
  const std::vector<float>& shares = field_of(snapshot, kGasType, io::BaryonField::kElements);
  std::valarray<double> sums(kElements + 1);
  for (std::size_t i = 0; i < snapshot.particles.gas_energies.size(); ++i) {
    const double mass = snapshot.particles.masses[i];
    for (int e = 0; e < kElements; ++e) sums[e] += mass * shares[i * kElements + e];
    sums[kElements] += mass * snapshot.particles.gas_energies[i];
  }
  return sums;
}

Experiment stellar_population(Context& context) {
  constexpr double kSpacing = 1e6;
  context.describe("Stellar population",
                   fmt::format("One star particle with Z = {:g} in primordial gas, for 10 Gyr",
                               kStarMetallicity));
  io::ParticleSet ic = uniform_gas({8, 8, 8}, kSpacing, 1e-12, 1);
  const float born = 4 * ic.particles.masses[0];
  add_particle(ic, kStarType, {0.3 * kSpacing, 0.1 * kSpacing, 4.2 * kSpacing}, born);
  ic.particles.baryons = {{{kStarType, io::BaryonField::kMetallicity}, {kStarMetallicity}},
                          {{kStarType, io::BaryonField::kFormationTime}, {0}},
                          {{kStarType, io::BaryonField::kInitialMass}, {born}}};
  Settings settings = frozen_until(kAgesMyr.back(), 16, true);
  std::vector<double> times{0};
  for (const double age : kAgesMyr) times.push_back(age * kTimePerMyr);
  settings.insert({{"stellar_evolution.enabled", true}, {"output.times", times}});

  const reference::StellarPopulation population = reference::published_population();
  std::vector<double> exact;
  for (const double age : kAgesMyr)
    std::ranges::copy(population.returned_until(1e6 * age), std::back_inserter(exact));
  const double exact_heat = population.snia_until(1e6 * kAgesMyr.back()) * 1e51 /
                            (kEngineUnits.mass_g / 1e10) / kErgsPerGram;
  context.result.add_array("population/age", {kAgesMyr.begin(), kAgesMyr.end()});
  context.result.add_array("population/theory", exact, kElements);

  const auto truth = [=](const Runs& runs, Build build, SuiteResult& result) {
    const RunOutput& run = runs[build];
    const std::valarray<double> start = contents_of_gas(run.snapshots.front());
    std::valarray<double> gained;
    std::vector<double> returned;
    for (std::size_t age = 1; age <= kAgesMyr.size(); ++age) {
      gained = (contents_of_gas(run.snapshots.at(age)) - start) / static_cast<double>(born);
      returned.insert(returned.end(), std::begin(gained), std::end(gained) - 1);
    }
    const Limit required{0.01, "Required, of a direct integral over the IMF."};
    result.add_baseline_check(
        name_of(build) + ".population.elements",
        "Largest relative error of the mass that the gas has gained of any element, "
        "at 7 ages from 10 Myr on",
        largest_magnitude(relative_differences(returned, exact)), required);
    result.add_baseline_check(name_of(build) + ".population.snia_energy",
                              "Relative error of the heat that SN Ia have given to the gas",
                              std::abs(gained[kElements] / exact_heat - 1), required);
    const double lost = 1 - read_in_id_order(run.snapshots.back()).particles.masses.back() / born;
    result.add_baseline_check(
        name_of(build) + ".population.mass", "Relative error of the mass that the star has lost",
        std::abs(lost / std::reduce(exact.end() - kElements, exact.end()) - 1), required);
    result.add_array("population/" + name_of(build), returned, kElements);
  };
  return {runs_of(context.runner, "population", ic, settings), {{.truth = truth}}};
}

const Registration kPopulationCase({"cluster-full", "population", stellar_population, 4});

}  // namespace
}  // namespace parallax::suites::subgrid
