#include <fmt/core.h>

#include <cmath>

#include "engine/physics/subgrid/cooling_tables.hpp"
#include "engine/physics/subgrid/grids.hpp"
#include "suites/analysis/particles.hpp"
#include "suites/analysis/statistics.hpp"
#include "suites/galaxy/laboratory.hpp"
#include "suites/galaxy/problems.hpp"

namespace parallax::suites::galaxy {
namespace {

constexpr int kParcels = 400;
constexpr double kParcelRedshift = 3, kParcelMyr = 300;
constexpr double kSolarMetallicity = 0.014;

/// The published numbers are the engine's, and all that is done with them is the reference's.
reference::Medium parcel_medium(double density, double metallicity) {
  static const subgrid::MetalCooling metals = subgrid::MetalCooling::published();
  static const subgrid::Radiation uv =
      subgrid::UvBackground::published().at(std::log10(1 + kParcelRedshift));
  const auto listed = [](const subgrid::PerStep& steps) {
    return std::array{steps.hydrogen, steps.helium, steps.helium_ion};
  };
  return {density * kHydrogenPerDensity, listed(uv.ionisation), listed(uv.heating),
          2.7255 * (1 + kParcelRedshift), [metallicity](double kelvin) {
            const auto [low, high, share] =
                subgrid::place_among(metals.log_temperatures, std::log10(kelvin));
            return metallicity / kSolarMetallicity *
                   std::lerp(metals.rates[low], metals.rates[high], share);
          }};
}

}  // namespace

void judge_cooling(const Engines& engines, SuiteResult& result) {
  result.setup.emplace_back(
      "Cooling parcels",
      fmt::format(
          "{} with 1e-6 to 1 hydrogen atoms per cm³, 1e3 to 1e8 K and up to twice the Sun's "
          "metals, for {:g} Myr at z = {:g}",
          kParcels, kParcelMyr, kParcelRedshift));
  io::ParticleSet ic = frozen_cloud(kParcels, 3, 1e-6);
  std::vector<float>& metallicity = ic.particles.baryons[{kGasType, io::BaryonField::kMetallicity}];
  for (int i = 0; i < kParcels; ++i) {
    ic.particles.gas_energies[i] = static_cast<float>(
        kEnergyPerKelvin * std::pow(10, 3 + 5 * std::fmod(i * std::numbers::phi, 1)));
    metallicity.push_back(static_cast<float>(i % 3 * kSolarMetallicity));
  }
  Settings settings = frozen_until(kParcelMyr, 4, false);
  settings["cooling.redshift"] = kParcelRedshift;

  run_on_both(engines, "parcels", ic, settings, result, [&](Build build, const RunOutput& run) {
    const io::ParticleArrays end = read_with_gas(run.snapshots.back()).particles;
    const double seconds = kParcelMyr * reference::kMegayear;
    std::vector<double> errors(kParcels), hydrogen(kParcels), before(kParcels), after(kParcels);
    for (int i = 0; i < kParcels; ++i) {
      const reference::Medium medium = parcel_medium(end.gas_densities.at(i), metallicity[i]);
      const double start = ic.particles.gas_energies[i] * kErgsPerGram;
      const double energy = end.gas_energies[i] * kErgsPerGram;
      const reference::ThermalState exact = reference::cooled(medium, start, seconds);
      errors[i] =
          (energy - exact.energy) / std::max(exact.energy, seconds * std::abs(exact.heating));
      hydrogen[i] = medium.hydrogen;
      before[i] = reference::temperature_at(medium, start);
      after[i] = reference::temperature_at(medium, energy);
    }
    result.add_check(
        name_of(build) + ".parcels.energy",
        "Largest error of a parcel's energy; for one that is still changing fast, of its time",
        largest_magnitude(errors), {0.01, "Required, of an independent integration."});
    const std::string path = fmt::format("parcels/{}/", name_of(build));
    result.add_array(path + "error", errors);
    result.add_array(path + "temperature", after);
    result.add_array("parcels/hydrogen", hydrogen);
    result.add_array("parcels/start", before);
  });
}

}  // namespace parallax::suites::galaxy
