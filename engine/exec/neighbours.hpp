#pragma once

#include "engine/exec/source_list.hpp"
#include "engine/exec/vec3.hpp"

namespace parallax::exec {

/// A particle at an integer place, which is that of its periodic image near the group.
struct Candidate {
  Vec3i at;
  LocalIndex index;
};

/// From the source to the target. A difference of integers, and so exactly antisymmetric.
template <class Real>
struct Separation {
  Vec3<Real> apart;
  Real distance;
  Real per_distance;  ///< 1 for coincident particles, which thus have no direction.

  template <class Math>
  PARALLAX_KERNEL static Separation of(const Vec3<Real>& apart) {
    const Real distance2 = norm2(apart);
    const Real per_distance = Math::rsqrt(max(distance2, constant<Real>(1)));
    return {apart, distance2 * per_distance, per_distance};
  }
};

}  // namespace parallax::exec
