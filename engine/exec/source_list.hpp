#pragma once

#include <cstdint>

#include "engine/exec/math.hpp"
#include "engine/exec/view.hpp"

namespace parallax::exec {

/// The most members that a group may have: one warp.
inline constexpr int kGroupSize = 32;

/// The sources that one group meets. Past its room it only counts, and the driver then repeats the
/// walk with more room, so nothing is ever dropped.
template <class Source>
struct SourceList {
  View<Source> room;
  LocalIndex size = 0;

  /// Where up to kLanes more sources may be written; add the number kept to `size`.
  [[nodiscard]] PARALLAX_KERNEL Source* tail() const {
    return room.window(min<Index>(size, room.size() - kLanes));
  }
};

/// Whether a list of this size was stored whole.
PARALLAX_KERNEL bool fits(Index size, Index room) { return size + kLanes <= room; }

/// The room to give a list that did not fit.
inline Index room_for(Index size) { return size + size / 4 + kLanes; }

struct PairStatistics {
  std::int64_t interactions = 0;
  double walk_seconds = 0;
  double pair_seconds = 0;
};

}  // namespace parallax::exec
