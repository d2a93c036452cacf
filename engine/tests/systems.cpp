#include "engine/tests/systems.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>
#include <random>

#include "engine/io/transfer.hpp"

namespace parallax::testing {
namespace {

Vec3d gaussian(std::mt19937& random) {
  std::normal_distribution<double> normal;
  return {normal(random), normal(random), normal(random)};
}

Vec3d direction(std::mt19937& random) {
  const Vec3d v = gaussian(random);
  return v * (1 / length(v));
}

io::ParticleArrays by_id(const io::ParticleArrays& unsorted) {
  std::vector<std::size_t> order = first_indices(unsorted.size());
  std::ranges::sort(order, {}, [&](std::size_t i) { return unsorted.ids[i]; });
  const auto ordered = [&](auto values) {
    std::ranges::transform(order, values.begin(),
                           [copy = values](std::size_t i) { return copy[i]; });
    return values;
  };
  return {ordered(unsorted.coordinates),   ordered(unsorted.velocities),
          ordered(unsorted.accelerations), ordered(unsorted.masses),
          ordered(unsorted.ids),           ordered(unsorted.types)};
}

class Recorder : public run::Observer {
 public:
  Outcome outcome;

  void snapshot(const Particles& particles, const Particles& /*distant*/,
                const domain::Domains& /*domains*/, double /*time*/, double a) override {
    outcome.snapshots.push_back(
        by_id(run::download_particles(particles, 0, particles.size(), a, true)));
  }
  void energy(const run::EnergyRecord& record) override { outcome.energies.push_back(record); }
};

}  // namespace

RunConfig code_config(GravityMethod method, double softening) {
  RunConfig config;
  config.length_unit = LengthUnit::kCode;
  config.periodic = method != GravityMethod::kTree;
  config.gravity.method = method;
  config.gravity.softening = {softening};
  config.gravity.tolerance = default_tolerance(method);
  return config;
}

void add(io::ParticleSet& system, const Vec3d& position, const Vec3d& velocity, double mass,
         int type) {
  io::ParticleArrays& particles = system.particles;
  const Vec3f v = velocity.as<float>();
  particles.coordinates.push_back({position.x, position.y, position.z});
  particles.velocities.push_back({v.x, v.y, v.z});
  particles.masses.push_back(static_cast<float>(mass));
  particles.types.push_back(static_cast<std::uint8_t>(type));
  particles.ids.push_back(particles.size() + 1);
}

io::ParticleSet clumpy_box(int count, const Vec3d& sides, std::uint32_t seed) {
  std::mt19937 random(seed);
  std::uniform_real_distribution<double> uniform;
  const auto anywhere = [&] {
    return Vec3d{sides.x * uniform(random), sides.y * uniform(random), sides.z * uniform(random)};
  };
  const Vec3d clumps[] = {{}, anywhere(), anywhere()};
  const double widths[] = {0.03, 0.01, 0.06};
  io::ParticleSet system;
  system.header.box = {sides.x, sides.y, sides.z};
  for (int i = 0; i < count; ++i) {
    const int clump = i % 6;
    const Vec3d place = clump < 3
                            ? clumps[clump] + gaussian(random) * (widths[clump] * smallest(sides))
                            : anywhere();
    const Frame frame = Frame::periodic_box(sides);
    add(system, frame.to_space(frame.to_position(place)), {}, 1.0 / count);
  }
  return system;
}

// Aarseth, Henon & Wielen (1974).
io::ParticleSet plummer_sphere(int count, std::uint32_t seed) {
  std::mt19937 random(seed);
  std::uniform_real_distribution<double> uniform;
  io::ParticleSet system;
  while (std::ssize(system.particles.ids) < count) {
    const double radius = 1 / std::sqrt(std::pow(0.99 * uniform(random), -2.0 / 3) - 1);
    const double q = uniform(random);
    if (0.1 * uniform(random) > q * q * std::pow(1 - q * q, 3.5)) continue;
    const double speed = q * std::sqrt(2 / std::hypot(1, radius));
    const Vec3d place = direction(random) * radius;
    add(system, place, direction(random) * speed, 1.0 / count);
  }
  return system;
}

Outcome simulate(const RunConfig& config, const io::ParticleSet& system) {
  Recorder recorder;
  Timers timers;
  io::ParticleSet ic = system;
  const run::Problem problem = run::resolve(config, ic);
  run::Simulation simulation(problem, std::move(ic.particles), recorder, timers);
  while (!simulation.finished()) {
    recorder.outcome.steps.push_back(simulation.step());
    recorder.outcome.counters.push_back(exec::counters());
  }
  return std::move(recorder.outcome);
}

reference::PointMasses point_masses(const io::ParticleArrays& particles,
                                    const std::vector<double>& softening) {
  reference::PointMasses masses{
      particles.coordinates, {particles.masses.begin(), particles.masses.end()}, {}};
  for (const int type : particles.types)
    masses.softenings.push_back(softening.at(softening.size() == 1 ? 0 : type));
  return masses;
}

std::vector<std::size_t> first_indices(std::size_t count) {
  std::vector<std::size_t> indices(count);
  std::iota(indices.begin(), indices.end(), 0);
  return indices;
}

Errors::Errors(const io::ParticleArrays& particles, const std::vector<reference::Vector>& truth) {
  for (std::size_t i = 0; i < truth.size(); ++i) {
    const double error = length(to_vec(particles.accelerations.at(i)) - to_vec(truth[i]));
    EXPECT_TRUE(std::isfinite(error));
    sorted.push_back(error / length(to_vec(truth[i])));
  }
  std::ranges::sort(sorted);
}

double Errors::percentile(double percent) const {
  return sorted.at(
      static_cast<std::size_t>(percent / 100 * static_cast<double>(sorted.size() - 1)));
}

}  // namespace parallax::testing
