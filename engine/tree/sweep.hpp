#pragma once

#include "engine/exec/pack.hpp"
#include "engine/exec/team.hpp"
#include "engine/tree/hilbert.hpp"
#include "engine/tree/nodes.hpp"

// The walk of a visitor that makes a long list. It takes blocks off a stack in rounds, so that none
// waits for the verdict on the last, and saves up the opened leaves as ranges of particles.
//
//   visitor.open(at, block, origin) tests nodes against a group centred on `origin`, and returns a
//   bit for each that must be opened.
//   visitor.window(at, first, lanes, origin) gets particles, and a bit for each that counts.
//
// `at` is exec::EightLanes for one thread, and exec::OneLane for each thread of a warp. Both forms
// show the visitor the same nodes and particles in the same order, on which exact mode rests. With
// rounds of one block, that order also does not depend on which other nodes are opened.
namespace parallax::tree {

/// A bit for each lane of the window at `first` that lies before `end`.
PARALLAX_KERNEL std::uint32_t lanes_before(LocalIndex first, LocalIndex end) {
  return (1U << exec::min(end - first, exec::kLanes)) - 1;
}

struct SweepRoom {
  static constexpr int kRound = 16;   ///< The most blocks of a round.
  static constexpr int kWide = 160;   ///< Rounds of several blocks fill the stack no further.
  static constexpr int kRanges = 64;  ///< With this many, the saved leaves are visited.

  // Beyond kWide the sweep goes depth first, which adds at most seven blocks for each level.
  LocalIndex stack[kWide + (kKeyLevels + 1) * (kOctants - 1) + exec::kLanes];
  LocalIndex firsts[kRanges + kRound * kOctants / 2 + exec::kLanes];
  LocalIndex ends[kRanges + kRound * kOctants / 2 + exec::kLanes];

  /// How many of the waiting blocks the next round takes, of at most `round`.
  PARALLAX_KERNEL static int round_of(int waiting, int round) {
    return exec::max(exec::min(exec::min(waiting, round), (kWide - waiting) / (kOctants - 1)), 1);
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
template <class Visitor>
PARALLAX_KERNEL void visit_ranges(SweepRoom& room, int ranges, const Vec3i& origin,
                                  Visitor& visitor) {
  for (int range = 0; range < ranges;) {
    const LocalIndex first = room.firsts[range];
    const LocalIndex end = room.ends[range];
    room.firsts[range] = first + exec::kLanes;
    range += first + exec::kLanes >= end ? 1 : 0;
    visitor.window(exec::EightLanes{}, first, lanes_before(first, end), origin);
  }
}

/// By one thread, for which mispredicted branches would cost more than the tests.
template <class Visitor>
PARALLAX_KERNEL void sweep(const TreeView& tree, const Vec3i& origin, Visitor& visitor, int most) {
  SweepRoom room;
  room.stack[0] = 0;
  int ranges = 0;
  for (int waiting = 1; waiting > 0;) {
    const int taken = SweepRoom::round_of(waiting, most);
    waiting -= taken;
    LocalIndex round[SweepRoom::kRound];
    __builtin_memcpy(round, room.stack + waiting, sizeof round);
    for (int k = 0; k < taken; ++k) {
      const Block& block = tree.blocks[round[k]];
      const std::uint32_t opened = visitor.open(exec::EightLanes{}, round[k], origin);
      const auto children = exec::load<exec::Ints>(block.children);
      const std::uint32_t leaves = opened & exec::bits(children == kNone);
      exec::pack(children, opened & ~leaves, room.stack + waiting);
      waiting += exec::count_bits(opened & ~leaves);

      const std::uint32_t starts = SweepRoom::range_starts(leaves);
      exec::pack(exec::load<exec::Ints>(block.first), starts, room.firsts + ranges);
      exec::pack(exec::load<exec::Ints>(block.first + 1), SweepRoom::range_ends(leaves),
                 room.ends + ranges);
      ranges += exec::count_bits(starts);
    }
    if (waiting > 0 && ranges < SweepRoom::kRanges) continue;
    visit_ranges(room, ranges, origin, visitor);
    ranges = 0;
  }
}

}  // namespace parallax::tree
