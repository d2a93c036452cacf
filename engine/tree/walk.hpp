#pragma once

#include "engine/tree/groups.hpp"
#include "engine/tree/sweep.hpp"

namespace parallax::tree {

/// Walks the tree depth first. visitor.open(block, origin) tests a block's eight nodes against a
/// group centred on `origin`, and returns a bit for each that must be opened; an opened leaf goes
/// to visitor.leaf(first, end, origin).
template <class Visitor>
PARALLAX_KERNEL void walk(const TreeView& tree, const Vec3i& origin, Visitor& visitor) {
  // Each level uses up a digit of the key and leaves at most seven siblings waiting, so the stack
  // cannot overflow.
  LocalIndex stack[kKeyLevels * (kOctants - 1) + 2];
  int waiting = 0;
  stack[waiting++] = 0;
  while (waiting > 0) {
    const LocalIndex index = stack[--waiting];
    const Block& block = tree.blocks[index];
    const std::uint32_t opened = visitor.open(index, origin);
    const std::uint32_t leaves = exec::bits(exec::load<exec::Ints>(block.children) == kNone);
    for (std::uint32_t rest = opened & ~leaves; rest != 0; rest &= rest - 1) {
      stack[waiting++] = block.children[exec::lowest_bit(rest)];
    }
    // Neighbouring leaves make one range of particles.
    for (std::uint32_t rest = opened & leaves; rest != 0;) {
      const int first = exec::lowest_bit(rest);
      const std::uint32_t carried = rest + (1U << first);
      visitor.leaf(block.first[first], block.first[exec::lowest_bit(carried)], origin);
      rest &= carried;
    }
  }
}

/// The periodic images of a group that come within a distance of the frame.
struct Images {
  Vec3i period;  ///< In narrow quanta; zero in an open frame.

  static Images of(const Frame& frame) {
    return {frame.periodic ? to_narrow(frame.period) : Vec3i{}};
  }

  /// Walks or sweeps once for each, so that each source is listed relative to the right image.
  /// `reach` must be under half a period, plus the distance that a particle may have strayed
  /// outside.
  template <class Visitor>
  PARALLAX_KERNEL void walk(const TreeView& tree, const GroupBox& box, float reach,
                            Visitor& visitor) const {
    const Vec3f centre = box.centre.as<float>() * kNarrowQuantum;
    const Vec3f sides = period.as<float>() * kNarrowQuantum;
    const Vec3f span = box.half + splat(reach + 1e-6F);
    Vec3i from{};
    Vec3i to{};
    if (period.x != 0) {
      const Vec3f over = centre + span - sides;
      const Vec3f under = span - centre;
      from = {over.x > 0 ? -1 : 0, over.y > 0 ? -1 : 0, over.z > 0 ? -1 : 0};
      to = {under.x > 0 ? 1 : 0, under.y > 0 ? 1 : 0, under.z > 0 ? 1 : 0};
    }
    for (int i = from.x; i <= to.x; ++i) {
      for (int j = from.y; j <= to.y; ++j) {
        for (int k = from.z; k <= to.z; ++k) {
          const Vec3i origin = box.centre + Vec3i{i * period.x, j * period.y, k * period.z};
          if constexpr (requires { &Visitor::window; }) {
            sweep(tree, origin, visitor);
          } else {
            tree::walk(tree, origin, visitor);
          }
        }
      }
    }
  }
};

}  // namespace parallax::tree
