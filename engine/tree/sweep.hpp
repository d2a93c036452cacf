#pragma once

#include "engine/exec/pack.hpp"
#include "engine/tree/hilbert.hpp"
#include "engine/tree/nodes.hpp"

namespace parallax::tree {

/// A bit for each lane of the window at `first` that lies before `end`.
PARALLAX_KERNEL std::uint32_t lanes_before(LocalIndex first, LocalIndex end) {
  return (1U << exec::min(end - first, exec::kLanes)) - 1;
}

/// Hands ranges of particles to a visitor, a window at a time, in one loop whose only branch is its
/// end.
template <class Visitor>
PARALLAX_KERNEL void visit_ranges(LocalIndex* firsts, const LocalIndex* ends, int ranges,
                                  const Vec3i& origin, Visitor& visitor) {
  for (int range = 0; range < ranges;) {
    const LocalIndex first = firsts[range];
    const LocalIndex end = ends[range];
    firsts[range] = first + exec::kLanes;
    range += first + exec::kLanes >= end ? 1 : 0;
    visitor.window(first, lanes_before(first, end), origin);
  }
}

/// The walk of a visitor that makes a long list, where mispredicted branches would cost more than
/// the tests. It goes breadth first, so that no block waits for the verdict on the last, and saves
/// up the opened leaves. visitor.window(first, lanes, origin) gets their particles.
template <class Visitor>
PARALLAX_KERNEL void sweep(const TreeView& tree, const Vec3i& origin, Visitor& visitor) {
  // From this many waiting blocks on it goes depth first, which adds at most seven for each level.
  constexpr int kBreadth = 32;
  constexpr int kRanges = 64;
  LocalIndex queue[2 * kBreadth + (kKeyLevels + 1) * (kOctants - 1) + exec::kLanes];
  LocalIndex firsts[kRanges + exec::kLanes];
  LocalIndex ends[kRanges + exec::kLanes];
  int head = 0;
  int tail = 0;
  queue[tail++] = 0;
  while (head < tail) {
    int ranges = 0;
    while (head < exec::min(tail, kBreadth) && ranges < kRanges) {
      int next = head;
      if (tail - head < kBreadth) [[likely]] {
        ++head;
      } else {
        next = --tail;
      }
      const LocalIndex index = queue[next];
      const Block& block = tree.blocks[index];
      const std::uint32_t opened = visitor.open(index, origin);
      const auto children = exec::load<exec::Ints>(block.children);
      const std::uint32_t leaves = opened & exec::bits(children == kNone);
      exec::pack(children, opened & ~leaves, queue + tail);
      tail += exec::count_bits(opened & ~leaves);

      // Neighbouring leaves make one range of particles.
      const std::uint32_t starts = leaves & ~(leaves << 1);
      exec::pack(exec::load<exec::Ints>(block.first), starts, firsts + ranges);
      exec::pack(exec::load<exec::Ints>(block.first + 1), leaves & ~(leaves >> 1), ends + ranges);
      ranges += exec::count_bits(starts);
    }
    visit_ranges(firsts, ends, ranges, origin, visitor);
    for (int k = head; k < tail; ++k) queue[k - head] = queue[k];
    tail -= head;
    head = 0;
  }
}

}  // namespace parallax::tree
