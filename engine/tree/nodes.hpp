#pragma once

#include <cstdint>

#include "engine/core/frame.hpp"
#include "engine/exec/view.hpp"

namespace parallax::tree {

inline constexpr int kOctants = 8;
static_assert(kOctants == exec::kLanes);

inline constexpr LocalIndex kNone = -1;

/// A vector for each of eight siblings.
template <class T>
struct Vec3Lanes {
  T x[kOctants], y[kOctants], z[kOctants];

  PARALLAX_KERNEL Vec3<T> operator[](int k) const { return {x[k], y[k], z[k]}; }
  PARALLAX_KERNEL void set(int k, const Vec3<T>& value) {
    x[k] = value.x;
    y[k] = value.y;
    z[k] = value.z;
  }
};

/// The eight children of a node, stored together so that a walk tests them at once. Node n is
/// child n % 8 of block n / 8; block 0 holds the children of the root. Lengths are in frame units.
struct Block {
  Vec3Lanes<std::int32_t> centre;  ///< Of mass, in narrow quanta.
  Vec3Lanes<float> low, high;      ///< The tight box, from the centre.
  float mass[kOctants];
  float spread[kOctants];          ///< The rms distance of the mass from the centre.
  LocalIndex first[kOctants + 1];  ///< Child k holds particles first[k] to first[k + 1] - 1.
  LocalIndex children[kOctants];   ///< A block, or kNone for a leaf.
  LocalIndex patch[kOctants];      ///< The first particle of the patch, or kNone above patches.
  LocalIndex parent;               ///< The node that this block divides.
  std::uint32_t types;             ///< A bit for each particle type below.
};

/// How a block changes per unit of drift. The centre is predicted exactly; the box and the spread
/// grow so as to stay upper bounds.
struct BlockMotion {
  Vec3Lanes<float> centre, low, high;
  float spread[kOctants];
};

/// A node or a particle as it is now, relative to a nearby origin.
struct Extent {
  Vec3f centre, low, high;
  float spread;
};

/// What a kernel needs to read the tree. `kMoving` is false straight after a build, when nothing
/// needs predicting.
struct TreeView {
  exec::View<const Block> blocks;
  exec::View<const BlockMotion> motion;
  exec::View<const std::int32_t> x, y, z;  ///< The particles' narrow positions.
  exec::View<const Vec3f> velocity;
  exec::View<const float> mass;
  exec::View<const std::uint8_t> type;
  float drift;  ///< Since the build, in frame lengths per unit of velocity.

  [[nodiscard]] PARALLAX_KERNEL Vec3i narrow(Index i) const { return {x[i], y[i], z[i]}; }

  /// Particle first + k, for k below kLanes. Whatever the k, one particle gives the same bits, so
  /// that it is exactly zero from itself.
  template <bool kMoving>
  [[nodiscard]] PARALLAX_KERNEL Vec3f particle(Index first, int k, const Vec3i& origin) const {
    const Vec3f at_build =
        offset({x.window(first)[k], y.window(first)[k], z.window(first)[k]}, origin);
    if constexpr (kMoving) return fma(velocity.window(first)[k], drift, at_build);
    return at_build;
  }

  template <bool kMoving>
  [[nodiscard]] PARALLAX_KERNEL Extent node(Index block, int k, const Vec3i& origin) const {
    const Block& nodes = blocks[block];
    const Vec3f centre = offset(nodes.centre[k], origin);
    if constexpr (kMoving) {
      const BlockMotion& rate = motion[block];
      return {fma(rate.centre[k], drift, centre), fma(rate.low[k], drift, nodes.low[k]),
              fma(rate.high[k], drift, nodes.high[k]),
              exec::fma(rate.spread[k], drift, nodes.spread[k])};
    }
    return {centre, nodes.low[k], nodes.high[k], nodes.spread[k]};
  }

  // Unsigned, since lanes past the end of a window hold anything.
  PARALLAX_KERNEL static Vec3f offset(const Vec3i& narrow, const Vec3i& origin) {
    const Vec3i quanta = (narrow.as<std::uint32_t>() - origin.as<std::uint32_t>()).as<std::int32_t>();
    return quanta.as<float>() * kNarrowQuantum;
  }
};

/// The narrow position nearest to `offset` from `origin`.
PARALLAX_KERNEL Vec3i shifted(const Vec3i& origin, const Vec3f& offset) {
  return origin + round(offset * (1 / kNarrowQuantum)).as<std::int32_t>();
}

}  // namespace parallax::tree
