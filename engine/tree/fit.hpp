#pragma once

#include "engine/tree/nodes.hpp"

namespace parallax::tree {

/// Sums up the parts of a node. It serves positions and velocities alike.
class ExtentSum {
 public:
  PARALLAX_KERNEL void add(float mass, const Vec3f& point) { add(mass, point, point, point, 0); }

  PARALLAX_KERNEL void add(float mass, const Extent& part) {
    add(mass, part.centre, part.centre + part.low, part.centre + part.high, part.spread);
  }

  [[nodiscard]] PARALLAX_KERNEL float mass() const { return mass_; }

  /// Accurate if the origin lies among the parts.
  [[nodiscard]] PARALLAX_KERNEL Extent extent() const {
    const float per_mass = mass_ > 0 ? 1 / mass_ : 0;
    const Vec3f centre = first_moment_ * per_mass;
    const float variance = second_moment_ * per_mass - norm2(centre);
    return {centre, low_ - centre, high_ - centre, exec::sqrt(exec::max(variance, 0.0F))};
  }

 private:
  PARALLAX_KERNEL void add(float mass, const Vec3f& centre, const Vec3f& low, const Vec3f& high,
                           float spread) {
    mass_ += mass;
    first_moment_ = fma(centre, mass, first_moment_);
    second_moment_ = exec::fma(mass, exec::fma(spread, spread, norm2(centre)), second_moment_);
    low_ = min(low_, low);
    high_ = max(high_, high);
  }

  float mass_ = 0;
  Vec3f first_moment_{};
  float second_moment_ = 0;
  Vec3f low_ = splat(exec::kLargestFloat);
  Vec3f high_ = splat(-exec::kLargestFloat);
};

/// Fits one node to its particles or children as they are now. A moving node is stored as it would
/// have been at the build, had it always moved so, and thus all nodes share one drift factor.
template <bool kMoving>
struct NodeFit {
  TreeView tree;
  exec::View<Block> blocks;
  exec::View<BlockMotion> motion;

  PARALLAX_KERNEL void operator()(Index index, int k) const {
    Block& block = blocks[index];
    if (block.first[k] == block.first[k + 1]) return store(index, k, {}, 0, {}, {});

    const Vec3i origin = tree.narrow(block.first[k]);
    const Vec3f base_velocity = kMoving ? tree.velocity[block.first[k]] : Vec3f{};
    ExtentSum place;
    ExtentSum pace;
    if (const LocalIndex below = block.children[k]; below == kNone) {
      for (LocalIndex i = block.first[k]; i < block.first[k + 1]; ++i) {
        place.add(tree.mass[i], tree.particle<kMoving>(i, origin));
        if (kMoving) pace.add(tree.mass[i], tree.velocity[i] - base_velocity);
      }
    } else {
      const Block& children = blocks[below];
      for (int c = 0; c < kOctants; ++c) {
        if (children.first[c] == children.first[c + 1]) continue;
        place.add(children.mass[c], tree.nodes<kMoving>(below, origin, exec::OneLane{c}));
        if (!kMoving) continue;
        const BlockMotion& rate = motion[below];
        pace.add(children.mass[c],
                 Extent{rate.centre[c] - base_velocity, rate.low[c], rate.high[c], rate.spread[c]});
      }
    }
    Extent rate = kMoving ? pace.extent() : Extent{};
    rate.centre += base_velocity;
    store(index, k, origin, place.mass(), place.extent(), rate);
  }

  PARALLAX_KERNEL void store(Index index, int k, const Vec3i& origin, float mass, const Extent& now,
                             const Extent& rate) const {
    Block& block = blocks[index];
    const float back = -tree.drift;
    block.mass[k] = mass;
    block.centre.set(k, shifted(origin, fma(rate.centre, back, now.centre)));
    block.low.set(k, fma(rate.low, back, now.low));
    block.high.set(k, fma(rate.high, back, now.high));
    block.spread[k] = exec::fma(rate.spread, back, now.spread);
    if (!kMoving) return;
    motion[index].centre.set(k, rate.centre);
    motion[index].low.set(k, rate.low);
    motion[index].high.set(k, rate.high);
    motion[index].spread[k] = rate.spread;
  }
};

}  // namespace parallax::tree
