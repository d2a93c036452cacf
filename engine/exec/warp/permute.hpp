#pragma once

#include <span>

#include "engine/exec/buffer.hpp"
#include "engine/exec/math.hpp"
#include "engine/exec/warp/intrinsics.hpp"

namespace parallax::exec {

/// An array whose elements are single bytes, or whole 32-bit words.
struct Column {
  View<std::byte> bytes;
  int width;  ///< Of an element, in bytes.
};

/// A warp moves 32 elements of each column, a word for each lane, so that loads and stores
/// coalesce.
struct MoveColumns {
  static constexpr const char* kName = "move columns";
  static constexpr int kMostColumns = 8;

  struct Move {
    const std::byte* from;
    std::byte* to;
    int words;  ///< Of an element; zero for a byte.
  };

  Move moves[kMostColumns];
  int columns;
  View<const LocalIndex> order;  ///< Empty for a plain copy.
  Index count;

  PARALLAX_KERNEL void operator()(Index thread) const {
    const Index first = thread - warp::lane();
    const auto elements = static_cast<int>(min<Index>(kWarpSize, count - first));
    const Index own = min(thread, count - 1);
    const auto source = order.size() > 0 ? order[own] : static_cast<LocalIndex>(own);
    PARALLAX_UNROLL
    for (int c = 0; c < kMostColumns; ++c) {
      if (c >= columns) return;
      const int words = moves[c].words;
      if (words == 0 && thread < count) moves[c].to[thread] = moves[c].from[source];
      const auto* const from = reinterpret_cast<const std::uint32_t*>(moves[c].from);
      auto* const to = reinterpret_cast<std::uint32_t*>(moves[c].to) + first * words;
      for (int round = 0; round < words; ++round) {
        const unsigned word = round * kWarpSize + warp::lane();
        const unsigned element = word / words;
        const Index origin = warp::shuffle(source, static_cast<int>(element));
        if (static_cast<int>(element) < elements) to[word] = from[origin * words + word % words];
      }
    }
  }
};

/// `permute` for each column, in two launches for as many as fit a bounded work space.
inline void permute_columns(std::span<const Column> columns, View<const LocalIndex> order) {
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
    MoveColumns there{{}, taken, order, count};
    MoveColumns back{{}, taken, {}, count};
    std::byte* room = ordered.view().device_address();
    for (int c = 0; c < taken; room += padded * columns[c++].width) {
      there.moves[c] = {columns[c].bytes.device_address(), room, columns[c].width / 4};
      back.moves[c] = {room, columns[c].bytes.device_address(), columns[c].width / 4};
    }
    launch(padded, there);
    launch(padded, back);
    columns = columns.subspan(taken);
  }
}

}  // namespace parallax::exec
