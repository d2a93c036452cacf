#include "benchmarks/small_steps.hpp"

#include <algorithm>
#include <numeric>
#include <random>

#include "benchmarks/boxes.hpp"

namespace parallax::benchmarks {
namespace {

constexpr int kActive = 100;
constexpr int kHalos = 10;
constexpr double kHaloScale = 0.005;  // Of the unit box.
constexpr double kBinaryWidth = 3e-6;
constexpr float kBinaryMass = 1e-4F;  // Of each member.

/// A third of the mass is in Hernquist (1990) halos, and the rest is uniform. The first particles
/// form tight, circular binaries in the halos, and alone need the deepest bins.
io::ParticleSet halo_box(std::int64_t count) {
  std::mt19937 random(1);
  std::uniform_real_distribution<double> uniform;
  std::normal_distribution<double> normal;
  const auto anywhere = [&] { return Vec3d{uniform(random), uniform(random), uniform(random)}; };
  std::array<Vec3d, kHalos> centres{};
  for (Vec3d& centre : centres) centre = anywhere();
  io::ParticleSet box;
  box.header.box = {1, 1, 1};
  for (std::int64_t i = 0; i < count; ++i) {
    const Vec3d way{normal(random), normal(random), normal(random)};
    const double root = std::sqrt(0.8 * uniform(random));
    const Vec3d at =
        3 * i < count
            ? centres[i % kHalos] + way * (kHaloScale * root / (1 - root) / std::sqrt(norm2(way)))
            : anywhere();
    box.particles.coordinates.push_back({at.x, at.y, at.z});
    box.particles.ids.push_back(i + 1);
  }
  io::ParticleArrays& particles = box.particles;
  particles.types.resize(count, 1);
  particles.velocities.resize(count);
  particles.masses.resize(count, 1 / static_cast<float>(count));
  const auto speed = static_cast<float>(std::sqrt(kBinaryMass / (2 * kBinaryWidth)));
  for (int first = 0; first < kActive / 2; ++first) {
    const int second = first + kActive / 2;
    particles.coordinates[second] = particles.coordinates[first];
    particles.coordinates[second][0] += kBinaryWidth;
    particles.masses[first] = particles.masses[second] = kBinaryMass;
    particles.velocities[first][1] = speed;
    particles.velocities[second][1] = -speed;
  }
  return box;
}

RunConfig steps_of_two_lengths() {
  RunConfig config;
  config.length_unit = LengthUnit::kCode;
  config.gravity.softening = {kBinaryWidth / 3};
  config.gravity.tolerance = default_tolerance(config.gravity.method);
  config.time.max_step = 3e-6;
  config.time.end = 1;
  config.output.energy_every = std::numeric_limits<int>::max();
  return config;
}

}  // namespace

void time_small_steps(benchmark::State& state) {
  io::ParticleSet box = halo_box(state.range(0));
  const run::Problem problem = run::resolve(steps_of_two_lengths(), box);
  LastSnapshot unused;
  Timers timers;
  run::Simulation simulation(problem, std::move(box.particles), unused, timers);
  simulation.step();
  double full_seconds = 0, median_seconds = 0, mean_seconds = 0;
  // An iteration is a longest step. The first small step in it also prepares the whole tree to
  // move.
  while (state.KeepRunning()) {
    std::vector<double> small;
    for (Index active = 0; active != state.range(0);) {
      const Stopwatch stopwatch;
      active = simulation.step().active;
      if (active == kActive) small.push_back(stopwatch.seconds());
      if (active == state.range(0)) full_seconds += stopwatch.seconds();
    }
    if (small.empty()) return state.SkipWithError("no step had just the binaries active");
    std::ranges::sort(small);
    state.SetIterationTime(small[small.size() / 2]);
    median_seconds += small[small.size() / 2];
    mean_seconds += std::reduce(small.begin(), small.end()) / static_cast<double>(small.size());
  }
  state.counters["median_of_full"] = median_seconds / full_seconds;
  state.counters["mean_of_full"] = mean_seconds / full_seconds;
}

}  // namespace parallax::benchmarks
