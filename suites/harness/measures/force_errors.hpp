#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "base/io/particle_arrays.hpp"

namespace parallax::suites {

/// The true accelerations of some particles, in the convention of a snapshot's `Acceleration`.
struct ForceSample {
  std::vector<std::size_t> indices;
  std::vector<std::uint64_t> ids;
  std::vector<std::array<double, 3>> accelerations;
};

/// Ewald sums for `count` random particles of a cosmological snapshot in engine units.
ForceSample sample_exact_forces(const io::ParticleSet& snapshot, double softening,
                                std::size_t count, std::uint64_t seed);

/// |a - a_exact| / |a_exact| for each sampled particle. `particles` must be in the order of the
/// snapshot that was sampled.
std::vector<double> force_errors(const io::ParticleArrays& particles, const ForceSample& exact);

/// |a - a_reference| for every particle, over the larger of |a_reference| and its median: where
/// the pulls on a particle cancel, their errors do not.
std::vector<double> force_differences(const io::ParticleArrays& particles,
                                      const io::ParticleArrays& reference);

}  // namespace parallax::suites
