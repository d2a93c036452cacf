#pragma once

#include "engine/physics/gravity/softening.hpp"
#include "engine/tree/walk.hpp"

namespace parallax::gravity {

/// All that a walk needs to know of its group, in frame lengths.
///
/// A node acts as a point mass if mass * spread^2 < tolerance * d^4 and b^2 < angle2 * d^2, where d
/// and b run from its centre of mass to the group's box and to its own farthest corner. Within the
/// softening, d counts as at least a quarter of its support. Beside a mesh, the left side has the
/// further factor (6 spread / d)^2: compact nodes are mostly halos, which are nearly round.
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

/// An order of a multipole costs less than opening the node, so it is left out only below this
/// share of the tolerance.
inline constexpr float kNegligibleOrder = 0.25F;

/// Below this share of the tolerance at the cut, `ForceSplit::force` need not get a node's spread.
inline constexpr float kNegligibleSpread = 0.008F;

/// Judges the nodes of a block for one group. With `kExpands`, a node may act as a multipole.
template <bool kMoving, bool kExpands = false>
struct OpeningTest {
  static constexpr float kMultipoleAngle2 = 0.85F * 0.85F;
  /// The least squared gap to a multipole's box, over the squared distance to its centre. The
  /// series hardly converges for an outlier that lies nearer to the group.
  static constexpr float kLeastGap2 = 0.4F * 0.4F;
  static constexpr float kNegligible2 = kNegligibleOrder * kNegligibleOrder;
  static constexpr std::uint32_t kAllTypes = ~0U;

  tree::TreeView tree;
  Viewpoint group;
  Softening support;
  float cut2;

  // Of the block that was judged last; they seldom change.
  std::uint32_t types = 0;
  float block_support = 0;
  float softened2 = 0;   ///< The squared distance within which a source may need softening.
  float must_open2 = 0;  ///< And within which a node's particles may differ in that.
  float core2 = 0;       ///< The least d^2 of the criterion.

  template <class Real>
  struct Verdict {
    Vec3<Real> centre;
    Real mass, spread2, distance2;
    Real order;  ///< Of the multipole that an accepted node needs; zero for a point mass.
    std::uint32_t accepted, opened;
  };

  PARALLAX_KERNEL void meet(std::uint32_t block_types) {
    types = block_types;
    block_support = support.largest(types);
    const float softened = exec::larger(block_support, group.largest_support);
    softened2 = softened * softened;
    const float least = exec::larger(support.smallest(types), group.smallest_support);
    must_open2 = block_support > least ? block_support * block_support : 0;
    // The spline's force bends no more than Newton's does at half the support, but its errors add
    // up where Newton's cancel.
    core2 = exec::smaller(least * least, cut2) / 16;
  }

  /// Which of these nodes the split must not take for points. Without a mesh, none.
  template <class Real>
  [[nodiscard]] PARALLAX_KERNEL std::uint32_t extended(const Verdict<Real>& nodes) const {
    const float least = kNegligibleSpread * group.tolerance * cut2 * cut2;
    return cut2 < exec::kLargestFloat
               ? exec::bits((nodes.mass * nodes.spread2 > least) & (nodes.distance2 < cut2))
               : 0;
  }

  /// If all types are softened alike, no block's types need be read.
  PARALLAX_KERNEL void meet_all_if_alike() {
    if (support.smallest() == support.largest(kAllTypes)) meet(kAllTypes);
  }

  template <class At>
  PARALLAX_KERNEL Verdict<typename At::Real> judge(At at, Index index, const Vec3i& origin) {
    using exec::bits;
    using Real = typename At::Real;
    const tree::Block& block = tree.blocks[index];
    if (types != kAllTypes && block.types != types) meet(block.types);
    const tree::ExtentOf<Real> nodes = tree.nodes<kMoving>(index, origin, at);
    const Real mass = exec::within<tree::Block>(at).load(block.mass);
    const Real gap2 = group.box.distance2(nodes.centre + nodes.low, nodes.centre + nodes.high);
    const Real distance2 = group.box.distance2(nodes.centre);
    const Real d2 = exec::larger(distance2, exec::constant<Real>(core2));
    const Real b2 = norm2(larger(Vec3<Real>{} - nodes.low, nodes.high));
    const Real s2 = nodes.spread * nodes.spread;
    const std::uint32_t matter = bits((gap2 < exec::larger(softened2, cut2)) & (mass > 0));
    Real error = mass * s2;
    if (!kExpands && cut2 < exec::kLargestFloat) error = error * (s2 * 36 / d2);
    std::uint32_t accurate = bits((error <= group.tolerance * d2 * d2) & (b2 < group.angle2 * d2) &
                                  (gap2 >= must_open2));
    Real order{};
    if constexpr (kExpands) {
      // The squared errors, over the tolerated one, of stopping before the second, third and fourth
      // order. A light outlier adds little to the spread but much to the higher moments, so each
      // further order costs a factor of at least b / 2d.
      const Real per_d2 = 1 / d2;
      const Real ratio2 = exec::larger(s2, b2 * 0.25F) * per_d2;
      const Real second = mass * per_d2 * (s2 * per_d2) * (1 / group.tolerance);
      const Real second2 = second * second, third2 = second2 * ratio2, fourth2 = third2 * ratio2;
      const auto unsoftened = gap2 >= softened2;
      order = exec::if_true(unsoftened & (second2 > kNegligible2), 2) +
              exec::if_true(unsoftened & (third2 > kNegligible2), 1) +
              exec::if_true(unsoftened & (fourth2 > kNegligible2), 1);
      accurate = (accurate & ~bits(unsoftened)) |
                 bits(unsoftened & (fourth2 * ratio2 <= 1) & (b2 < kMultipoleAngle2 * d2) &
                      (gap2 > kLeastGap2 * d2));
    }
    return {nodes.centre, mass, s2, distance2, order, matter & accurate, matter & ~accurate};
  }
};

}  // namespace parallax::gravity
