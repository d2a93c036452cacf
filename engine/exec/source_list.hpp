#pragma once

#include <array>
#include <cstdint>

#include "base/timers.hpp"
#include "engine/exec/pack.hpp"
#include "engine/exec/pending.hpp"
#include "engine/exec/team.hpp"

namespace parallax::exec {

/// The most members that a group may have: one warp.
inline constexpr int kGroupSize = kWarpSize;

/// The sources that one group meets. Past its room it only counts, and the driver then repeats the
/// walk with more room, so nothing is ever dropped.
///
/// A source's fields have 32 bits each. A CPU stores each field in a column, which takes a
/// vector of sources at once; a device stores whole records, which a warp reads in one load.
template <class Source>
struct SourceList {
  View<Source> room;
  LocalIndex size = 0;

  /// Lists the lanes whose bit is set, given a vector for each field.
  template <class... Vectors>
  PARALLAX_KERNEL void append(std::uint32_t chosen, Vectors... fields) {
    static_assert(sizeof...(fields) == kFields);
    Index next = min<Index>(size, room.size() - kVectorWidth);
    size += count_bits(chosen);
    if constexpr (kOffloads) {
      PARALLAX_UNROLL
      for (int k = 0; k < kLanes; ++k) {
        if ((chosen >> k & 1) != 0) room[next++] = record(fields[k]...);
      }
    } else {
      int field = 0;
      (pack(fields, chosen, column(field++) + next), ...);
    }
  }

  PARALLAX_KERNEL Source operator[](Index j) const {
    if (kOffloads) return room[j];
    Record record;
    for (int field = 0; field < kFields; ++field) record.fields[field] = column(field)[j];
    return bit_cast<Source>(record);
  }

  /// On a CPU, a vector for each field of the sources from `j` on.
  [[nodiscard]] auto window(Index j) const {
    std::array<WideFloats, kFields> fields;
    for (int field = 0; field < kFields; ++field)
      fields[field] = load<WideFloats>(column(field) + j);
    return fields;
  }

  static constexpr int kFields = sizeof(Source) / sizeof(float);

  struct Record {
    float fields[kFields];
  };

  template <class... Fields>
  PARALLAX_KERNEL static Source record(Fields... fields) {
    return bit_cast<Source>(Record{{bit_cast<float>(fields)...}});
  }

  [[nodiscard]] PARALLAX_KERNEL float* column(int field) const {
    return reinterpret_cast<float*>(room.window(0)) + field * room.size();
  }
};

/// What one thread's walk appends to.
template <class Far, class Near>
struct SourceLists {
  using Team = Solo;
  SourceList<Far> far;
  SourceList<Near> near;
};

/// Whether a list of this size was stored whole.
PARALLAX_KERNEL bool fits(Index size, Index room) { return size + kVectorWidth <= room; }

/// The room to give a list that did not fit.
inline Index room_for(Index size) { return size + size / 4 + kVectorWidth; }

struct PairStatistics {
  Pending<std::int64_t> interactions;
  double walk_seconds = 0, pair_seconds = 0;  ///< Only where walks and sums are apart.

  /// Books them under the open scope.
  void add_to(Timers& timers) const {
    if (kWarps) return;
    timers.add("walk", walk_seconds);
    timers.add("pairs", pair_seconds);
  }
};

}  // namespace parallax::exec
