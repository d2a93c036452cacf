#pragma once

#include "engine/tree/walk.hpp"

// Searches around one point, in a tree that has not moved since its build.
namespace parallax::tree {

/// The particles from `begin` to `end` - 1.
struct Span {
  LocalIndex begin, end;

  /// A bit for each node of the block that has a particle of the range.
  [[nodiscard]] PARALLAX_KERNEL std::uint32_t meets(const Block& block) const {
    const auto first = exec::load<exec::Ints>(block.first);
    const auto last = exec::load<exec::Ints>(block.first + 1);
    return exec::bits((first < last) & (first < end) & (last > begin));
  }

  /// A bit for each node that has no particle outside the range.
  [[nodiscard]] PARALLAX_KERNEL std::uint32_t holds(const Block& block) const {
    return exec::bits((exec::load<exec::Ints>(block.first) >= begin) &
                      (exec::load<exec::Ints>(block.first + 1) <= end));
  }
};

/// A point's box. Its margin covers the rounding of the nodes' boxes.
PARALLAX_KERNEL GroupBox box_around(const Vec3i& point) { return {point, splat(2e-7F)}; }

/// The visitor of a walk that calls action(j, offset, distance2) for the particles inside a sphere.
/// The action has the sphere's `radius2`, and may shrink it.
template <class Action>
struct Sphere {
  TreeView tree;
  Span span;
  Action action;

  [[nodiscard]] PARALLAX_KERNEL std::uint32_t open(Index index, const Vec3i& origin) const {
    const Extents nodes = tree.nodes<false>(index, origin);
    const exec::Floats gap2 =
        box_around(origin).distance2(nodes.centre + nodes.low, nodes.centre + nodes.high);
    return span.meets(tree.blocks[index]) & exec::bits(gap2 <= action.radius2);
  }

  PARALLAX_KERNEL void leaf(LocalIndex first, LocalIndex end, const Vec3i& origin) {
    end = exec::min(end, span.end);
    for (first = exec::max(first, span.begin); first < end; first += exec::kLanes) {
      const Vec3s offsets = tree.particles<false>(first, origin);
      const exec::Floats distance2 = norm2(offsets);
      std::uint32_t inside = lanes_before(first, end) & exec::bits(distance2 <= action.radius2);
      for (; inside != 0; inside &= inside - 1) {
        const int k = exec::lowest_bit(inside);
        action(first + k, lane(offsets, k), distance2[k]);
      }
    }
  }
};

/// Searches all particles, and their periodic images. The radius must be under half a period.
template <class Action>
PARALLAX_KERNEL Action search(const TreeView& tree, const Images& images, const Vec3i& centre,
                              const Action& action) {
  Sphere<Action> sphere{tree, {0, static_cast<LocalIndex>(tree.x.size())}, action};
  images.walk(tree, box_around(centre), exec::sqrt(action.radius2), sphere);
  return sphere.action;
}

}  // namespace parallax::tree
