#pragma once

#include <cstdint>
#include <span>

#include "engine/exec/buffer.hpp"

// Arrays whose element type is known only by its size.
namespace parallax::exec {

/// An array whose elements are single bytes, or whole 32-bit words.
struct Column {
  static constexpr int kWidest = 45 * 4;  ///< As far as a warp's `per_words` is exact.

  View<std::byte> bytes;
  int width;  ///< Of an element, in bytes.

  template <class T>
  static Column of(View<T> values) {
    static_assert(sizeof(T) == 1 || (sizeof(T) % 4 == 0 && sizeof(T) <= kWidest));
    return {values.template as<std::byte>(), sizeof(T)};
  }
};

/// In each column, moves the element at order[i] to i.
void permute_columns(std::span<const Column> columns, View<const LocalIndex> order);

/// For rows of `width` words: row i of `to` becomes row order[i] of `from`, or zeros if that number
/// is negative.
void gather_rows(View<const std::uint32_t> from, int width, View<const LocalIndex> order,
                 View<std::uint32_t> to);

}  // namespace parallax::exec
