#include "suites/harness/measures/force_errors.hpp"

#include <algorithm>
#include <iterator>
#include <numeric>
#include <random>

#include "base/errors.hpp"
#include "reference/ewald.hpp"
#include "suites/harness/measures/statistics.hpp"

namespace parallax::suites {
namespace {

using reference::Vector;

Vector acceleration_of(const io::ParticleArrays& particles, std::size_t i) {
  if (i >= particles.accelerations.size()) throw RunError("the snapshot has no Acceleration field");
  const auto& stored = particles.accelerations[i];
  return {stored[0], stored[1], stored[2]};
}

std::vector<std::size_t> random_indices(std::size_t size, std::size_t count, std::uint64_t seed) {
  std::vector<std::size_t> all(size);
  std::iota(all.begin(), all.end(), 0);
  std::vector<std::size_t> chosen;
  std::sample(all.begin(), all.end(), std::back_inserter(chosen), count, std::mt19937_64(seed));
  return chosen;
}

}  // namespace

ForceSample sample_exact_forces(const io::ParticleSet& snapshot, double softening,
                                std::size_t count, std::uint64_t seed) {
  const io::ParticleArrays& particles = snapshot.particles;
  ForceSample sample;
  sample.indices = random_indices(particles.size(), count, seed);
  for (const std::size_t i : sample.indices) sample.ids.push_back(particles.ids[i]);

  const reference::PointMasses sources{particles.coordinates,
                                       {particles.masses.begin(), particles.masses.end()},
                                       std::vector(particles.size(), softening)};
  sample.accelerations =
      reference::ewald_accelerations(sources, snapshot.header.box, sample.indices);
  const double comoving_to_physical = kGravity / (snapshot.header.time * snapshot.header.time);
  for (Vector& acceleration : sample.accelerations) {
    for (double& component : acceleration) component *= comoving_to_physical;
  }
  return sample;
}

std::vector<double> force_errors(const io::ParticleArrays& particles, const ForceSample& exact) {
  std::vector<double> errors;
  for (std::size_t i = 0; i < exact.indices.size(); ++i) {
    const std::size_t index = exact.indices[i];
    if (index >= particles.size() || particles.ids[index] != exact.ids[i]) {
      throw RunError("the snapshot does not hold the same particles: see ID {}", exact.ids[i]);
    }
    errors.push_back(separation(acceleration_of(particles, index), exact.accelerations[i]) /
                     separation(exact.accelerations[i], {}));
  }
  return errors;
}

std::vector<double> force_differences(const io::ParticleArrays& particles,
                                      const io::ParticleArrays& reference) {
  if (particles.ids != reference.ids) throw RunError("the snapshots hold different particles");
  std::vector<double> magnitudes(reference.size());
  for (std::size_t i = 0; i < reference.size(); ++i) {
    magnitudes[i] = separation(acceleration_of(reference, i), {});
  }
  const double typical = quantile(magnitudes, 0.5);
  std::vector<double> differences(reference.size());
  for (std::size_t i = 0; i < reference.size(); ++i) {
    differences[i] = separation(acceleration_of(particles, i), acceleration_of(reference, i)) /
                     std::max(typical, magnitudes[i]);
  }
  return differences;
}

}  // namespace parallax::suites
