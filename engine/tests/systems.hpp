#pragma once

#include <cstdint>
#include <vector>

#include "engine/app/simulation.hpp"
#include "reference/point_masses.hpp"

/// Particle systems to test on, and a way to run them in memory.
namespace parallax::testing {

/// A configuration in code units with the defaults of a file, which only evaluates forces.
RunConfig code_config(GravityMethod method, double softening);

/// Adds a particle, with the next ID.
void add(io::ParticleSet& system, const Vec3d& position, const Vec3d& velocity, double mass,
         int type = 1);

/// Clumps of several sizes on a uniform background, at rest, with unit total mass. One clump lies
/// across the box's corner.
io::ParticleSet clumpy_box(int count, const Vec3d& sides, std::uint32_t seed);

/// In equilibrium, with G = M = 1 and unit scale radius.
io::ParticleSet plummer_sphere(int count, std::uint32_t seed);

struct Outcome {
  std::vector<io::ParticleArrays> snapshots;  ///< In the order of the IDs.
  std::vector<run::EnergyRecord> energies;
  std::vector<run::StepSummary> steps;
  std::vector<exec::Counters> counters;  ///< After each step.

  [[nodiscard]] const io::ParticleArrays& last() const { return snapshots.back(); }
};

Outcome simulate(const RunConfig& config, const io::ParticleSet& system);

reference::PointMasses point_masses(const io::ParticleArrays& particles,
                                    const std::vector<double>& softening);

std::vector<std::size_t> first_indices(std::size_t count);

/// The relative errors of the first accelerations, sorted.
struct Errors {
  Errors(const io::ParticleArrays& particles, const std::vector<reference::Vector>& truth);
  [[nodiscard]] double percentile(double percent) const;
  std::vector<double> sorted;
};

template <class T>
Vec3d to_vec(const std::array<T, 3>& values) {
  return {values[0], values[1], values[2]};
}

inline double length(const Vec3d& v) { return std::sqrt(norm2(v)); }

}  // namespace parallax::testing
