#pragma once

#include "engine/physics/gravity/softening.hpp"
#include "engine/tree/walk.hpp"

namespace parallax::gravity {

/// All that a walk needs to know of its group, in frame lengths.
///
/// A node acts as a point mass if mass * spread^2 < tolerance * d^4 and b^2 < angle2 * d^2, where d
/// and b run from its centre of mass to the group's box and to its own farthest corner.
struct Viewpoint {
  tree::GroupBox box;
  float tolerance;
  float angle2;
  float smallest_support;  ///< Among the group's members.
  float largest_support;
};

/// What is the same for all walks of a step, in frame lengths.
struct WalkRules {
  tree::Images images;
  Softening support;  ///< Of the spline.
  float cut2;
  float travel;  ///< The farthest that a particle has moved since the build.

  /// Beyond this, no source mattered to any group at the build.
  [[nodiscard]] PARALLAX_KERNEL float reach() const {
    return exec::max(support.largest(~0U), exec::sqrt(cut2)) + travel;
  }
};

/// Judges the nodes of a block for one group.
template <bool kMoving>
struct OpeningTest {
  tree::TreeView tree;
  Viewpoint group;
  Softening support;
  float cut2;

  // Of the block that was judged last; they seldom change.
  std::uint32_t types = 0;
  float block_support = 0;
  float softened2 = 0;  ///< The squared distance within which a source may need softening.
  float reach2 = 0;     ///< And within which it has any effect.

  template <class Real>
  struct Verdict {
    Vec3<Real> centre;
    Real mass, distance2;
    std::uint32_t accepted, opened;
  };

  template <class At>
  PARALLAX_KERNEL Verdict<typename At::Real> judge(At at, Index index, const Vec3i& origin) {
    using exec::bits;
    using Real = typename At::Real;
    const tree::Block& block = tree.blocks[index];
    if (block.types != types) {
      types = block.types;
      block_support = support.largest(types);
      const float softened = exec::max(block_support, group.largest_support);
      softened2 = softened * softened;
      reach2 = exec::max(softened2, cut2);
    }
    // A node may be softened as a whole only if the members' own lengths decide for all of it.
    const float must_open2 = block_support > group.smallest_support ? softened2 : 0;
    const tree::ExtentOf<Real> nodes = tree.nodes<kMoving>(index, origin, at);
    const Real mass = at.load(block.mass);
    const Real gap2 = group.box.distance2(nodes.centre + nodes.low, nodes.centre + nodes.high);
    const Real d2 = group.box.distance2(nodes.centre);
    const Real b2 = norm2(larger(Vec3<Real>{} - nodes.low, nodes.high));
    const std::uint32_t matter = bits((gap2 < reach2) & (mass > 0));
    const std::uint32_t accurate =
        bits((mass * nodes.spread * nodes.spread <= group.tolerance * d2 * d2) &
             (b2 < group.angle2 * d2) & (gap2 >= must_open2));
    return {nodes.centre, mass, d2, matter & accurate, matter & ~accurate};
  }
};

}  // namespace parallax::gravity
