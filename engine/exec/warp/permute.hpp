#pragma once

#include <span>

#include "engine/exec/columns.hpp"
#include "engine/exec/math.hpp"
#include "engine/exec/warp/intrinsics.hpp"

namespace parallax::exec {

/// A warp moves 32 elements of each column, a word for each lane, so that loads and stores
/// coalesce.
struct MoveColumns {
  static constexpr const char* kName = "move columns";
  static constexpr int kMostColumns = 8;

  struct Move {
    const std::byte* from;
    std::byte* to;
    int words;           ///< Of an element; zero for a byte.
    unsigned per_words;  ///< 2^16 / words, rounded up.
  };

  Move moves[kMostColumns];
  int columns;
  View<const LocalIndex> order;

  PARALLAX_KERNEL void operator()(Index thread) const {
    const Index count = order.size();
    const Index first = thread - warp::lane();
    const auto elements = static_cast<int>(min<Index>(kWarpSize, count - first));
    const LocalIndex source = order[min(thread, count - 1)];
    PARALLAX_UNROLL
    for (int c = 0; c < kMostColumns; ++c) {
      if (c >= columns) return;
      const int words = moves[c].words;
      if (words == 0 && thread < count) moves[c].to[thread] = moves[c].from[source];
      const auto* const from = reinterpret_cast<const std::uint32_t*>(moves[c].from);
      auto* to = reinterpret_cast<std::uint32_t*>(moves[c].to) + first * words + warp::lane();
      for (int word = warp::lane(); word < words * kWarpSize; word += kWarpSize, to += kWarpSize) {
        const auto element = static_cast<int>(word * moves[c].per_words >> 16);
        const Index origin = warp::shuffle(source, element);
        if (element < elements) *to = from[origin * words + (word - element * words)];
      }
    }
  }
};

/// Takes one launch for as many columns as fit a bounded work space.
inline void permute_as_warps(std::span<const Column> columns, View<const LocalIndex> order) {
  constexpr int kMostBytesPerElement = 80;
  const Index count = order.size();
  const Index padded = divide_up(count, kWarpSize) * kWarpSize;
  while (!columns.empty()) {
    int taken = 1;
    int width = columns[0].width;
    while (taken < min<Index>(MoveColumns::kMostColumns, std::ssize(columns)) &&
           width + columns[taken].width <= kMostBytesPerElement)
      width += columns[taken++].width;
    const Scratch<std::byte> ordered(padded * width);
    MoveColumns gather{{}, taken, order};
    View<std::byte> rooms[MoveColumns::kMostColumns];
    for (Index c = 0, used = 0; c < taken; used += padded * columns[c++].width) {
      const int words = columns[c].width / 4;
      rooms[c] = ordered.view().part(used, count * columns[c].width);
      gather.moves[c] = {columns[c].bytes.device_address(), rooms[c].device_address(), words,
                         static_cast<unsigned>(divide_up(1 << 16, max(words, 1)))};
    }
    launch(padded, gather);
    for (int c = 0; c < taken; ++c) copy_bytes(rooms[c], columns[c].bytes);
    columns = columns.subspan(taken);
  }
}

}  // namespace parallax::exec
