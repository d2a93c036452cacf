#pragma once

#include <cstdint>

#include "engine/particles/particles.hpp"

namespace parallax {

/// The smallest ID among the particles that went wrong, so that the message is repeatable.
struct Offender {
  std::uint64_t id = ~std::uint64_t{0};
  bool found = false;

  PARALLAX_KERNEL void merge(const Offender& other) {
    id = exec::min(id, other.id);
    found |= other.found;
  }
};

struct KickResult {
  float speed2 = 0;         ///< The greatest, after the kick.
  float acceleration2 = 0;  ///< The greatest.
  Offender bad_acceleration;
  Offender bad_velocity;

  PARALLAX_KERNEL void merge(const KickResult& other) {
    speed2 = exec::max(speed2, other.speed2);
    acceleration2 = exec::max(acceleration2, other.acceleration2);
    bad_acceleration.merge(other.bad_acceleration);
    bad_velocity.merge(other.bad_velocity);
  }
};

/// Changes a particle's velocity, and moves its stored position so that its present one stays.
struct Kicker {
  exec::View<const std::uint64_t> id;
  double quanta_per_velocity;
  exec::View<Vec3f> velocity;
  exec::View<Position> position;

  static Kicker of(Particles& particles, double drifted) {
    return {particles.id.view(), drifted / particles.frame.quantum(), particles.velocity.view(),
            particles.position.view()};
  }

  PARALLAX_KERNEL KickResult operator()(LocalIndex i, const Vec3f& acceleration,
                                        float factor) const {
    const Vec3f before = velocity[i];
    const Vec3f after = fma(acceleration, factor, before);
    velocity[i] = after;
    KickResult result{norm2(after), norm2(acceleration), {}, {}};
    bool representable = result.speed2 <= exec::kLargestFloat;
    if (quanta_per_velocity > 0) {
      const Vec3d correction = (before.as<double>() - after.as<double>()) * quanta_per_velocity;
      representable = representable && norm2(correction) < 0x1p120;
      if (representable) position[i] += correction.as<std::int64_t>();
    }
    if (!representable) result.bad_velocity = {id[i], true};
    if (!(result.acceleration2 <= exec::kLargestFloat)) result.bad_acceleration = {id[i], true};
    return result;
  }
};

}  // namespace parallax
