#pragma once

#include "engine/exec/team.hpp"
#include "engine/exec/view.hpp"

// What a team makes of a stream of terms, of which each thread gets one at a time. The outcome has
// the same bits for either kind of team.
namespace parallax::exec {

/// Term n goes into partial sum n modulo 32, and those are merged as a balanced tree. A Sum starts
/// as its own neutral element, and has `merge`.
template <class Sum>
class TeamSum {
 public:
  /// The partial sum for this thread's next term.
  PARALLAX_KERNEL Sum& next() { return partials_[terms_++ % kOwn]; }

  /// For every thread, all of which must call it.
  PARALLAX_KERNEL Sum finish() {
    if constexpr (kWarps) return warp::shuffle(warp::fold(partials_[0]), 0);
    return fold(partials_, kOwn);
  }

 private:
  static constexpr unsigned kOwn = kWarpSize / Team::kSize;

  Sum partials_[kOwn]{};
  unsigned terms_ = 0;
};

/// A list in the order of the terms. What does not fit is only counted.
template <class T>
struct TeamList {
  View<T> room;
  LocalIndex size = 0;

  /// All threads must call it.
  PARALLAX_KERNEL void append(bool chosen, const T& value) {
    const std::uint32_t lanes = kWarps ? warp::ballot(chosen) : bits(chosen);
    const LocalIndex place = size + (kWarps ? warp::count_below(lanes) : 0);
    if (chosen && place < room.size()) room[place] = value;
    size += count_bits(lanes);
  }
};

}  // namespace parallax::exec
