#include "suites/harness/measures/digest.hpp"

#include <bit>
#include <map>
#include <numeric>

#include "base/io/particle_arrays.hpp"
#include "base/snapshot/snapshot.hpp"
#include "reference/direct_sum.hpp"
#include "reference/ewald.hpp"

namespace parallax::suites::scaling {
namespace {

/// The finaliser of SplitMix64. It is a bijection, so no two IDs share a hash.
std::uint64_t scrambled(std::uint64_t bits) {
  bits += 0x9e3779b97f4a7c15;
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return bits ^ (bits >> 31);
}

template <class Visitor>
void for_each_piece(const std::filesystem::path& file, std::uint64_t piece, const Visitor& visit) {
  const std::vector<std::uint64_t> counts = snapshot::Snapshot(file).totals();
  const auto pieces = static_cast<int>(std::reduce(counts.begin(), counts.end()) / piece + 1);
  for (int index = 0; index < pieces; ++index)
    visit(io::read_share(snapshot::Snapshot(file, {index, pieces}), {.ids = io::Need::kAlways}));
}

std::array<double, 3> widened(const std::array<float, 3>& v) { return {v[0], v[1], v[2]}; }

}  // namespace

Digest digest_snapshot(const std::filesystem::path& snapshot, std::uint64_t piece) {
  Digest digest;
  std::map<std::uint64_t, SampledParticle> lowest;
  for_each_piece(snapshot, piece, [&](const io::ParticleArrays& particles) {
    digest.particles += particles.size();
    for (std::size_t i = 0; i < particles.size(); ++i) {
      const std::uint64_t key = scrambled(particles.ids[i]);
      std::uint64_t state = key;
      for (int axis = 0; axis < 3; ++axis) {
        state = scrambled(state ^ std::bit_cast<std::uint64_t>(particles.coordinates[i][axis]));
        state = scrambled(state ^ std::bit_cast<std::uint32_t>(particles.velocities[i][axis]));
      }
      digest.ids += key;
      digest.state += state;
      if (lowest.size() == kSampleSize && key > lowest.rbegin()->first) continue;
      lowest[key] = {particles.ids[i], particles.types[i], particles.coordinates[i],
                     widened(particles.velocities[i]),
                     widened(particles.accelerations.empty() ? std::array<float, 3>{}
                                                             : particles.accelerations[i])};
      if (lowest.size() > kSampleSize) lowest.erase(std::prev(lowest.end()));
    }
  });
  for (const auto& entry : lowest) digest.sample.push_back(entry.second);
  return digest;
}

// Forces add, so each piece acts on massless copies of the sample. A copy feels nothing from the
// particle on which it lies.
void sum_true_forces(const std::filesystem::path& snapshot, const ForceLaw& law,
                     std::vector<SampledParticle>& sample, std::uint64_t piece) {
  for (SampledParticle& particle : sample) particle.acceleration = {};
  for_each_piece(snapshot, piece, [&](const io::ParticleArrays& particles) {
    reference::PointMasses sources{
        particles.coordinates, {particles.masses.begin(), particles.masses.end()}, {}};
    for (const int type : particles.types) sources.softenings.push_back(law.softening.at(type));
    std::vector<std::size_t> targets;
    for (const SampledParticle& particle : sample) {
      targets.push_back(sources.positions.size());
      sources.positions.push_back(particle.position);
      sources.masses.push_back(0);
      sources.softenings.push_back(law.softening.at(particle.type));
    }
    const std::vector<reference::Vector> pull =
        law.period ? reference::ewald_accelerations(sources, *law.period, targets)
                   : reference::direct_accelerations(sources, targets);
    for (std::size_t i = 0; i < sample.size(); ++i) {
      for (int axis = 0; axis < 3; ++axis) {
        sample[i].acceleration[axis] += law.constant * pull[i][axis];
      }
    }
  });
}

}  // namespace parallax::suites::scaling
