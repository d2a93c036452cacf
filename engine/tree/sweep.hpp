#pragma once

#include "engine/exec/pack.hpp"
#include "engine/exec/team.hpp"
#include "engine/tree/hilbert.hpp"
#include "engine/tree/nodes.hpp"

// The walk of a visitor that makes a long list. It goes breadth first, so that no block waits for
// the verdict on the last, and saves up the opened leaves as ranges of particles. While `breadth`
// blocks or more are waiting, it goes depth first.
//
//   visitor.open(at, block, origin) tests nodes against a group centred on `origin`, and returns a
//   bit for each that must be opened.
//   visitor.window(at, first, lanes, origin) gets particles, and a bit for each that counts.
//   With `kTakesSixteen`, a CPU that has such vectors shows it sixteen particles at once, and two
//   blocks if they hold the same types.
//
// `at` is exec::EightLanes for one thread, and exec::OneLane for each thread of a warp. Both forms
// show the visitor the same nodes and particles in the same order, on which exact mode rests. With
// a breadth of zero, that order also does not depend on which other nodes are opened.
namespace parallax::tree {

/// A bit for each lane of the window at `first` that lies before `end`.
PARALLAX_KERNEL std::uint32_t lanes_before(LocalIndex first, LocalIndex end,
                                           int lanes = exec::kLanes) {
  return (1U << exec::min(end - first, lanes)) - 1;
}

struct SweepRoom {
  static constexpr int kBreadth = 88;

  /// Going depth first adds at most seven blocks for each level.
  static constexpr int kMostWaiting = 256;
  static_assert(kBreadth + (kKeyLevels + 2) * (kOctants - 1) <= kMostWaiting);

  /// The saved leaves are visited when there are this many ranges, or when this many blocks have
  /// left the queue's head.
  static constexpr int kRanges = 128, kBlocks = 256;

  LocalIndex firsts[kRanges + kOctants / 2 + exec::kLanes];
  LocalIndex ends[kRanges + kOctants / 2 + exec::kLanes];
  LocalIndex ring[exec::kWarps ? kMostWaiting : 1];  ///< A warp's queue.

  /// Whether a walk of one block at a time would surely take the next `blocks` from the queue's
  /// head, if they are there.
  PARALLAX_KERNEL static bool takes_next(int blocks, int waiting, int ranges, int breadth) {
    return waiting < breadth - (blocks - 1) * (kOctants - 1) &&
           ranges < kRanges - (blocks - 1) * kOctants / 2;
  }

  // Neighbouring leaves of a block make one range. These take a bit for each opened leaf, of up to
  // four blocks.
  PARALLAX_KERNEL static std::uint32_t range_starts(std::uint32_t leaves) {
    return leaves & ~(leaves << 1 & 0xFEFEFEFE);
  }
  PARALLAX_KERNEL static std::uint32_t range_ends(std::uint32_t leaves) {
    return leaves & ~(leaves >> 1 & 0x7F7F7F7F);
  }
};

/// Hands ranges of particles to a visitor, a window at a time, in one loop whose only branch is its
/// end.
template <class At, class Visitor>
PARALLAX_KERNEL void visit_ranges(At at, SweepRoom& room, int ranges, const Vec3i& origin,
                                  Visitor& visitor) {
  room.firsts[ranges] = 0;  // The last range also reads the start of a next one.
  LocalIndex first = room.firsts[0];
  for (int range = 0; range < ranges;) {
    const LocalIndex end = room.ends[range];
    const LocalIndex following = room.firsts[range + 1];
    visitor.window(at, first, lanes_before(first, end, At::kCount), origin);
    const int done = first + At::kCount >= end ? 1 : 0;
    // On to the next window, or if the range is done to the next range.
    first += At::kCount + (-done & (following - first - At::kCount));
    range += done;
  }
}

template <class Visitor>
concept TakesSixteen = Visitor::kTakesSixteen;

/// Shows a visitor one block, or two. Its opened nodes join the queue or the ranges.
template <class At, class Visitor>
PARALLAX_KERNEL void visit_block(At at, const TreeView& tree, LocalIndex index, const Vec3i& origin,
                                 Visitor& visitor, LocalIndex* queue, int& tail, SweepRoom& room,
                                 int& ranges) {
  const Block& block = tree.blocks[index];
  const auto in_block = exec::within<Block>(at);
  const std::uint32_t opened = visitor.open(at, index, origin);
  const auto children = in_block.load(block.children);
  const std::uint32_t leaves = opened & exec::bits(children == kNone);
  exec::pack(children, opened & ~leaves, queue + tail);
  tail += exec::count_bits(opened & ~leaves);

  const std::uint32_t starts = SweepRoom::range_starts(leaves);
  exec::pack(in_block.load(block.first), starts, room.firsts + ranges);
  exec::pack(in_block.load(block.first + 1), SweepRoom::range_ends(leaves), room.ends + ranges);
  ranges += exec::count_bits(starts);
}

/// By one thread, for which mispredicted branches would cost more than the tests.
template <class Visitor>
PARALLAX_KERNEL void sweep(const TreeView& tree, const Vec3i& origin, Visitor& visitor,
                           int breadth) {
  SweepRoom room;
  LocalIndex queue[SweepRoom::kBlocks + SweepRoom::kMostWaiting + exec::kLanes];
  int head = 0;
  int tail = 0;
  queue[tail++] = 0;
  while (head < tail) {
    int ranges = 0;
    while (head < exec::min(tail, SweepRoom::kBlocks) && ranges < SweepRoom::kRanges) {
#if defined(PARALLAX_HAS_AVX512)
      if constexpr (TakesSixteen<Visitor>) {
        if (head + 1 < exec::min(tail, SweepRoom::kBlocks) &&
            SweepRoom::takes_next(2, tail - head, ranges, breadth) &&
            tree.blocks[queue[head]].types == tree.blocks[queue[head + 1]].types) {
          visit_block(exec::TwoRecords{queue[head + 1] - queue[head]}, tree, queue[head], origin,
                      visitor, queue, tail, room, ranges);
          head += 2;
          continue;
        }
      }
#endif
      int next = head;
      if (tail - head < breadth) [[likely]] {
        ++head;
      } else {
        next = --tail;
      }
      visit_block(exec::EightLanes{}, tree, queue[next], origin, visitor, queue, tail, room,
                  ranges);
    }
    using Window = std::conditional_t<TakesSixteen<Visitor>, exec::WidestLanes, exec::EightLanes>;
    visit_ranges(Window{}, room, ranges, origin, visitor);
    for (int k = head; k < tail; ++k) queue[k - head] = queue[k];
    tail -= head;
    head = 0;
  }
}

}  // namespace parallax::tree
