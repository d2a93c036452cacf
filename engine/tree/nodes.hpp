#pragma once

#include <cstdint>

#include "engine/exec/sixteen_lanes.hpp"
#include "engine/exec/view.hpp"
#include "engine/particles/frame.hpp"

namespace parallax::tree {

inline constexpr int kOctants = 8;
static_assert(kOctants == exec::kLanes);

inline constexpr LocalIndex kNone = -1;

/// A vector for each of eight siblings.
template <class T>
struct Vec3Lanes {
  T x[kOctants], y[kOctants], z[kOctants];

  PARALLAX_KERNEL Vec3<T> operator[](int k) const { return {x[k], y[k], z[k]}; }
  template <class At = exec::EightLanes>
  [[nodiscard]] PARALLAX_KERNEL Vec3<typename At::Real> all(At at = {}) const {
    return {at.load(x), at.load(y), at.load(z)};
  }
  PARALLAX_KERNEL void set(int k, const Vec3<T>& value) {
    x[k] = value.x;
    y[k] = value.y;
    z[k] = value.z;
  }
};

/// The eight children of a node, stored together so that a walk tests them at once. Node n is
/// child n % 8 of block n / 8; block 0 holds the children of the root. Lengths are in frame units.
/// For warps it is padded, so that a row of eight values lies in one sector of the memory.
struct alignas(exec::kWarps ? 32 : 4) Block {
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

/// A node as it is now, relative to a nearby origin; or eight of them.
template <class Real>
struct ExtentOf {
  Vec3<Real> centre, low, high;
  Real spread;
};
using Extent = ExtentOf<float>;
using Extents = ExtentOf<exec::Floats>;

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

  template <bool kMoving>
  [[nodiscard]] PARALLAX_KERNEL Vec3f particle(Index i, const Vec3i& origin) const {
    const Vec3f at_build = (narrow(i) - origin).as<float>() * kNarrowQuantum;
    if constexpr (kMoving) return fma(velocity[i], drift, at_build);
    return at_build;
  }

  /// The window from `first` on. Each lane has the bits that `particle` gives, so a particle is
  /// exactly zero from itself.
  template <bool kMoving, class At = exec::EightLanes>
  [[nodiscard]] PARALLAX_KERNEL Vec3<typename At::Real> particles(Index first, const Vec3i& origin,
                                                                  At at = {}) const {
    const auto at_build = offsets(at, x.window(first), y.window(first), z.window(first), origin);
    if constexpr (kMoving) return fma(load_columns(at, velocity.window(first)), drift, at_build);
    return at_build;
  }

  template <bool kMoving, class At = exec::EightLanes>
  [[nodiscard]] PARALLAX_KERNEL ExtentOf<typename At::Real> nodes(Index index, const Vec3i& origin,
                                                                  At at = {}) const {
    const Block& block = blocks[index];
    const auto in_block = exec::within<Block>(at);
    const ExtentOf<typename At::Real> at_build{
        offsets(in_block, block.centre.x, block.centre.y, block.centre.z, origin),
        block.low.all(in_block), block.high.all(in_block), in_block.load(block.spread)};
    if constexpr (!kMoving) return at_build;
    const BlockMotion& rate = motion[index];
    const auto in_rate = exec::within<BlockMotion>(at);
    return {fma(rate.centre.all(in_rate), drift, at_build.centre),
            fma(rate.low.all(in_rate), drift, at_build.low),
            fma(rate.high.all(in_rate), drift, at_build.high),
            exec::fma(in_rate.load(rate.spread), drift, at_build.spread)};
  }

  template <class At>
  PARALLAX_KERNEL static Vec3<typename At::Real> offsets(At at, const std::int32_t* x,
                                                         const std::int32_t* y,
                                                         const std::int32_t* z,
                                                         const Vec3i& origin) {
    return {at.difference(x, origin.x) * kNarrowQuantum,
            at.difference(y, origin.y) * kNarrowQuantum,
            at.difference(z, origin.z) * kNarrowQuantum};
  }
};

/// The narrow position nearest to `offset` from `origin`.
PARALLAX_KERNEL Vec3i shifted(const Vec3i& origin, const Vec3f& offset) {
  return origin + round(offset * (1 / kNarrowQuantum)).as<std::int32_t>();
}

}  // namespace parallax::tree
