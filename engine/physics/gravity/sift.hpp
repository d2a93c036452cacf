#pragma once

#include <algorithm>

#include "engine/exec/source_list.hpp"
#include "engine/physics/gravity/opening.hpp"
#include "engine/physics/gravity/pair_force.hpp"

namespace parallax::gravity {

#if defined(PARALLAX_BACKEND_HOST)
using PairLists = exec::SourceLists<FarSource, NearSource>;

inline float least_lane(exec::WideFloats values) {
#if defined(PARALLAX_HAS_AVX512)
  return _mm512_reduce_min_ps(values);
#else
  return std::ranges::min(exec::bit_cast<std::array<float, exec::kVectorWidth> >(values));
#endif
}

/// Narrows a group's lists to the members in one vector of a CPU. Fewer sources lie within the cut
/// of those, and fewer within their softening. The result is `all`, or lies in `kept`.
inline PairLists sift(const Vec3<exec::WideFloats>& members, const Viewpoint& group, float cut2,
                      const PairLists all, PairLists kept) {
  using exec::bits;
  using Real = exec::WideFloats;
  // In a group that is small beside the cut, this would cost more than it saves.
  constexpr float kLeastRadiusInCuts = 0.5F;
  if (norm2(group.box.half) / cut2 < kLeastRadiusInCuts * kLeastRadiusInCuts) return all;

  const Vec3f low{least_lane(members.x), least_lane(members.y), least_lane(members.z)};
  const Vec3f high{-least_lane(-members.x), -least_lane(-members.y), -least_lane(-members.z)};
  const Vec3<Real> centre = broadcast<Real>((low + high) * 0.5F);
  // The margin covers rounding, so that no member seems outside.
  const tree::GroupBox box{{}, (high - low) * 0.5F + group.box.half * 1e-5F};

  for (LocalIndex j = 0; j < all.far.size; j += exec::kVectorWidth) {
    const auto [x, y, z, mass] = all.far.window(j);
    const Real distance2 = box.distance2(Vec3<Real>{x, y, z} - centre);
    const std::uint32_t listed = tree::lanes_before(j, all.far.size, exec::kVectorWidth);
    kept.far.append(listed & bits(distance2 < cut2), x, y, z, mass);
  }
  for (LocalIndex j = 0; j < all.near.size; j += exec::kVectorWidth) {
    const auto [x, y, z, mass, inverse, spread2] = all.near.window(j);
    const Real distance2 = box.distance2(Vec3<Real>{x, y, z} - centre);
    const Real per_support = exec::min(inverse, exec::constant<Real>(1 / group.largest_support));
    const std::uint32_t listed = tree::lanes_before(j, all.near.size, exec::kVectorWidth);
    const std::uint32_t within = bits(distance2 < cut2);
    const std::uint32_t near =
        bits(distance2 * per_support * per_support < 1) | (within & bits(spread2 > 0));
    kept.far.append(listed & within & ~near, x, y, z, mass);
    kept.near.append(listed & near, x, y, z, mass, inverse, spread2);
  }
  return kept;
}
#endif

}  // namespace parallax::gravity
