#include "suites/harness/measures/step_differences.hpp"

#include <algorithm>
#include <cmath>

#include "base/errors.hpp"
#include "suites/harness/measures/statistics.hpp"

namespace parallax::suites {
namespace {

/// With expansion the momentum is a v, which only forces change.
std::array<double, 3> momentum_of(const io::ParticleSet& snapshot, std::size_t i) {
  const auto& [x, y, z] = snapshot.particles.velocities[i];
  const double factor = snapshot.header.cosmology ? std::pow(snapshot.header.time, 1.5) : 1;
  return {x * factor, y * factor, z * factor};
}

/// Each difference is relative to the particle's own value, or to `least` if that is larger.
/// Particles whose value is zero in both runs are left out.
std::vector<double> apart(const std::vector<float>& other, const std::vector<float>& reference,
                          double least = 0) {
  std::vector<double> values;
  for (std::size_t i = 0; i < reference.size(); ++i) {
    const double own = reference[i];
    if (own == 0 && other.at(i) == 0) continue;
    values.push_back(
        std::abs(least > 0 ? (other.at(i) - own) / std::max(own, least) : other.at(i) / own - 1));
  }
  return values;
}

std::vector<double> kicks_apart(const io::ParticleSet& start, const io::ParticleSet& reference,
                                const io::ParticleSet& other, bool of_gas, bool balanced) {
  const std::vector<std::uint64_t>&first_ids = start.particles.ids, &ids = reference.particles.ids;
  std::vector<double> errors, scales;
  double squared_gains = 0;
  for (std::size_t i = 0; i < ids.size(); ++i) {
    if ((reference.particles.types[i] == kGasType) != of_gas) continue;
    const std::size_t before = std::ranges::lower_bound(first_ids, ids[i]) - first_ids.begin();
    if (before == first_ids.size() || first_ids[before] != ids[i]) continue;
    const auto end = momentum_of(reference, i);
    const double gain = separation(end, momentum_of(start, before));
    errors.push_back(separation(momentum_of(other, i), end));
    scales.push_back(gain + 0.01 * separation(end, {}));
    squared_gains += gain * gain;
  }
  // Particles that stay at rest in both runs have no kicks to compare.
  if (largest_magnitude(scales) == 0 && largest_magnitude(errors) == 0) return {};
  const double shared = balanced ? std::sqrt(squared_gains / errors.size()) : 0;
  for (std::size_t k = 0; k < errors.size(); ++k) errors[k] /= scales[k] + shared;
  return errors;
}

}  // namespace

std::vector<StepDifferences> step_differences(const io::ParticleSet& start,
                                              const io::ParticleSet& reference,
                                              const io::ParticleSet& other, bool balanced) {
  const io::ParticleArrays &first = start.particles, &a = reference.particles, &b = other.particles;
  const bool has_subgrid = a.baryons.contains({kGasType, io::BaryonField::kMetallicity});
  if (a.size() == 0 || (!has_subgrid && a.ids != first.ids))
    throw RunError("the builds do not hold the particles that they started with");
  if (b.ids != a.ids || b.types != a.types)
    throw RunError("the builds end with different particles");
  if (a.velocities == first.velocities && a.gas_energies == first.gas_energies)
    throw RunError("no velocity or energy has changed, so there are no steps to compare");

  StepDifferences field{"field", "the magnetic field"}, stars{"star_mass", "the masses of stars"};
  for (std::size_t i = 0; i < a.gas_fields.size(); ++i) {
    const double error = separation(b.gas_fields.at(i), a.gas_fields[i]);
    field.values.push_back(error == 0 ? 0 : error / separation(a.gas_fields[i], {}));
  }
  for (std::size_t i = 0; has_subgrid && i < a.size(); ++i) {
    if (a.types[i] == kStarType)
      stars.values.push_back(std::abs(static_cast<double>(b.masses[i]) / a.masses[i] - 1));
  }
  // These fields are zero or a trace in most particles, so their mean is the least scale.
  const auto subgrid = [&](int type, io::BaryonField name) -> std::vector<double> {
    if (!a.baryons.contains({type, name})) return {};
    const std::vector<float>& values = a.baryons.at({type, name});
    return apart(b.baryons.at({type, name}), values, mean({values.begin(), values.end()}));
  };
  std::vector<StepDifferences> all{
      {"kick_dark", "the momentum that collisionless matter gains",
       kicks_apart(start, reference, other, false, balanced)},
      {"kick_gas", "the momentum that gas gains",
       kicks_apart(start, reference, other, true, balanced)},
      {"density", "the density of gas", apart(b.gas_densities, a.gas_densities)},
      {"energy", "the internal energy of gas", apart(b.gas_energies, a.gas_energies)},
      std::move(field),
      std::move(stars),
      {"metallicity", "the metallicity of gas", subgrid(kGasType, io::BaryonField::kMetallicity)},
      {"star_formation", "the rate of star formation",
       subgrid(kGasType, io::BaryonField::kStarFormationRate)},
      {"accretion", "the rate of accretion",
       subgrid(kBlackHoleType, io::BaryonField::kAccretionRate)}};
  std::erase_if(all, [](const StepDifferences& found) { return found.values.empty(); });
  return all;
}

}  // namespace parallax::suites
