#pragma once

#include <array>
#include <cstdint>
#include <limits>

#include "base/io/particle_arrays.hpp"
#include "base/particle_types.hpp"
#include "engine/exec/vec3.hpp"

namespace parallax::io {

/// All that checks and defaults need to know of a set of particles.
struct Census {
  std::array<std::uint64_t, kParticleTypes> counts{};
  std::array<double, kParticleTypes> masses{};
  double heaviest = 0;
  Vec3d moment{};
  Vec3d low = splat(std::numeric_limits<double>::max());
  Vec3d high = splat(std::numeric_limits<double>::lowest());

  /// Of the particles of all ranks.
  static Census of(const ParticleArrays& particles);
  void merge(const Census& other);

  [[nodiscard]] std::uint64_t count() const;
  [[nodiscard]] double mass() const;
  [[nodiscard]] Vec3d centre_of_mass() const;
};

}  // namespace parallax::io
