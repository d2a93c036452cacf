#pragma once

#include "engine/exec/warp/groups.hpp"
#include "engine/tree/sweep.hpp"

// The sweep by a warp, which tests four blocks or 32 particles at a time. Only the threads that
// have a node or a particle call the visitor, so it must not vote or shuffle. After each such call
// all threads call lists.commit(), where they may.
namespace parallax::tree {

/// The ranges are laid end to end, so that only their last window has idle lanes.
template <class Visitor, class Lists>
PARALLAX_KERNEL void visit_ranges(const SweepRoom& room, int ranges, const Vec3i& origin,
                                  Visitor& visitor, Lists& lists) {
  namespace warp = exec::warp;
  for (int done = 0; done < ranges; done += exec::kWarpSize) {
    const int own = done + warp::lane();
    const LocalIndex first = own < ranges ? room.firsts[own] : 0;
    const LocalIndex length = own < ranges ? room.ends[own] - first : 0;
    const LocalIndex end = warp::inclusive_sum(length);
    // All three count from the window's start.
    LocalIndex start = end - length;
    LocalIndex shift = first - start;
    LocalIndex left = warp::shuffle(end, exec::kWarpSize - 1);
    for (int begun = 0; left > 0; left -= exec::kWarpSize) {
      const std::uint32_t starts =
          warp::bitwise_or(static_cast<unsigned>(start) < exec::kWarpSize ? 1U << start : 0);
      const int range = begun + exec::count_bits(starts & (warp::lanes_below() << 1 | 1)) - 1;
      const LocalIndex particle = warp::shuffle(shift, range) + warp::lane();
      if (warp::lane() < left) visitor.window(exec::OneLane{0}, particle, 1, origin);
      lists.commit();
      begun += exec::count_bits(starts);
      start -= exec::kWarpSize;
      shift += exec::kWarpSize;
    }
  }
}

/// `room` is shared memory of this warp's own.
template <class Visitor, class Lists>
PARALLAX_KERNEL void sweep(const TreeView& tree, const Vec3i& origin, Visitor& visitor, int breadth,
                           SweepRoom& room, Lists& lists) {
  namespace warp = exec::warp;
  constexpr int kAtOnce = exec::kWarpSize / kOctants;
  constexpr int kWrap = SweepRoom::kMostWaiting - 1;
  const int k = warp::lane() & (kOctants - 1);
  const auto place = static_cast<int>(static_cast<unsigned>(warp::lane()) / kOctants);
  const std::uint32_t self = warp::lanes_below() + 1;
  if (warp::lane() == 0) room.ring[0] = 0;
  for (int head = 0, tail = 1; head < tail;) {
    int ranges = 0;
    const int last_head = head + SweepRoom::kBlocks;
    do {
      int next = head;
      int taken = 1;
      if (SweepRoom::takes_next(kAtOnce, tail - head, ranges, breadth)) [[likely]] {
        taken = exec::min(exec::min(tail, last_head) - head, kAtOnce);
        head += taken;
      } else if (tail - head < breadth) {
        ++head;
      } else {
        next = --tail;
      }
      warp::sync();
      bool opened = false;
      LocalIndex child = kNone, first = 0, end = 0;
      if (place < taken) {
        const LocalIndex index = room.ring[(next + place) & kWrap];
        opened = visitor.open(exec::OneLane{k}, index, origin) != 0;
        const Block& block = tree.blocks[index];
        if (opened) child = block.children[k];
        if (opened && child == kNone) {
          first = block.first[k];
          end = block.first[k + 1];
        }
      }
      warp::sync();
      const std::uint32_t inner = warp::ballot(opened && child != kNone);
      if ((inner & self) != 0) room.ring[(tail + warp::count_below(inner)) & kWrap] = child;
      tail += exec::count_bits(inner);

      if (const std::uint32_t leaves = warp::ballot(opened && child == kNone); leaves != 0) {
        const std::uint32_t starts = SweepRoom::range_starts(leaves);
        const std::uint32_t ends = SweepRoom::range_ends(leaves);
        if ((starts & self) != 0) room.firsts[ranges + warp::count_below(starts)] = first;
        if ((ends & self) != 0) room.ends[ranges + warp::count_below(ends)] = end;
        ranges += exec::count_bits(starts);
      }
      lists.commit();
    } while (head < exec::min(tail, last_head) && ranges < SweepRoom::kRanges);
    warp::sync();
    visit_ranges(room, ranges, origin, visitor, lists);
  }
  warp::sync();
}

/// Takes the place of the lists, for a visitor that makes none.
struct NoLists {
  using Team = exec::Team;
  SweepRoom& room;

  PARALLAX_KERNEL static void commit() {}
};

template <class K>
struct EachSweep {
  static constexpr const char* kName = K::kName;
  static constexpr Index kWork = exec::work_of<K>();
  using Room = SweepRoom;
  K kernel;

  PARALLAX_KERNEL void operator()(Index item, Room& room) const {
    NoLists lists{room};
    kernel(item, lists);
  }
  PARALLAX_KERNEL void operator()(Index item) const {
    Room unused;
    (*this)(item, unused);
  }
};

/// Calls kernel(i, NoLists&) with every thread of an exec::Team, for each item.
template <exec::Kernel K>
void launch_sweeps(exec::Count items, const K& kernel) {
  if constexpr (exec::kWarps) {
    exec::launch_groups(items, EachSweep<K>{kernel});
  } else {
    exec::launch(items.get(), EachSweep<K>{kernel});
  }
}

}  // namespace parallax::tree
