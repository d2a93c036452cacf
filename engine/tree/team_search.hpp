#pragma once

#include "engine/exec/warp/groups.hpp"
#include "engine/exec/warp/source_queue.hpp"
#include "engine/tree/walk.hpp"

// A search that a team shares. Its sweep tests many particles, of which few match. A warp therefore
// saves up the matches, and uses them with all its lanes; one thread uses each at once. Either way
// they come in the same order.
namespace parallax::tree {

/// How a team's thread reads the window of particles that a sweep has shown it.
using TeamLanes = std::conditional_t<exec::kWarps, exec::OneLane, exec::EightLanes>;

/// Which of eight neighbours the lowest bit of a verdict stands for.
PARALLAX_KERNEL int first_lane(exec::EightLanes /*at*/) { return 0; }
PARALLAX_KERNEL int first_lane(exec::OneLane at) { return at.k; }

inline constexpr int kSavedMatches = 2 * exec::kWarpSize;

/// A warp's shared memory. One thread needs none.
template <class Match>
struct WarpSearchRoom {
  SweepRoom sweep;
  typename exec::SourceQueue<Match, kSavedMatches>::Slot matches[kSavedMatches];
};
struct NoSearchRoom {};

template <class Match>
using SearchRoom = std::conditional_t<exec::kWarps, WarpSearchRoom<Match>, NoSearchRoom>;

/// A sweep's visitor appends to it, at most once in each call. The whole team then calls
/// use(match, exists); match number n of a search goes to the thread of rank n modulo its size.
template <class Match, class Use, class Team = exec::Team>
struct Matches;

template <class Match, class Use>
struct Matches<Match, Use, exec::Solo> {
  using Team = exec::Solo;
  Use& use;

  PARALLAX_KERNEL Matches(NoSearchRoom& /*room*/, Use& user) : use(user) {}
  PARALLAX_KERNEL void append(const Match& match) { use(match, true); }
  PARALLAX_KERNEL static void finish() {}
};

template <class Match, class Use>
struct Matches<Match, Use, exec::Warp> {
  using Team = exec::Warp;
  Use& use;
  SweepRoom& room;
  exec::SourceQueue<Match, kSavedMatches> queue;

  PARALLAX_KERNEL Matches(WarpSearchRoom<Match>& shared, Use& user)
      : use(user), room(shared.sweep), queue{shared.matches} {}

  PARALLAX_KERNEL void append(const Match& match) {
    queue.chosen = true;
    queue.staged = match;
  }
  PARALLAX_KERNEL void commit() {
    queue.commit();
    if (queue.size >= Team::kSize) use(queue.pop(Team::kSize), true);
  }
  PARALLAX_KERNEL void finish() {
    if (const int left = queue.size; left > 0) use(queue.pop(left), Team::rank() < left);
  }
};

template <class K>
struct SoloSearch {
  static constexpr const char* kName = K::kName;
  static constexpr Index kWork = exec::work_of<K>();
  K kernel;

  PARALLAX_KERNEL void operator()(Index i) const {
    NoSearchRoom room;
    kernel(i, room);
  }
};

/// Calls kernel(i, K::Room&) with every thread of a team, for each i below `count`. The room is a
/// SearchRoom.
template <exec::Kernel K>
void launch_searches(Index count, const K& kernel) {
  if constexpr (exec::kWarps) {
    exec::counters().work_items += count;
    exec::launch_groups({count}, kernel);
  } else {
    exec::launch(count, SoloSearch<K>{kernel});
  }
}

}  // namespace parallax::tree
