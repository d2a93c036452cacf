#pragma once

#include "engine/exec/source_list.hpp"

namespace parallax::exec {

/// The sources that a warp has listed and not yet used, in shared memory.
template <class Source, int kRoom>
struct SourceQueue {
  /// Aligned for the widest loads.
  struct alignas(16) Slot {
    Source source;
  };

  Slot* room;
  int size = 0;
  int head = 0;         ///< The half of the room in which the first lies, which `pop` changes.
  bool chosen = false;  ///< Whether this lane has a source for the next `commit`.
  Source staged{};

  template <class... Fields>
  PARALLAX_KERNEL void append(std::uint32_t lanes, Fields... fields) {
    chosen = lanes != 0;
    staged = SourceList<Source>::record(fields...);
  }

  /// Takes in what the lanes have appended, in their order.
  PARALLAX_KERNEL void commit() {
    const std::uint32_t lanes = warp::ballot(chosen);
    if (chosen) room[(size + warp::count_below(lanes)) ^ head] = {staged};
    size += count_bits(lanes);
    chosen = false;
    staged = {};
  }

  /// Whether the next `commit` might not fit.
  [[nodiscard]] PARALLAX_KERNEL bool nearly_full() const { return size > kRoom - kWarpSize; }

  /// Removes the first 32, or all if `count` is less, of which each lane gets one.
  PARALLAX_KERNEL Source pop(int count) {
    static_assert(kRoom == 2 * kWarpSize);
    warp::sync();
    const Slot first = warp::lane() < count ? room[warp::lane() ^ head] : Slot{};
    warp::sync();
    size -= count;
    head ^= kWarpSize;
    return first.source;
  }
};

}  // namespace parallax::exec
