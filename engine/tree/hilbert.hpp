#pragma once

#include <cstdint>
#include <vector>

#include "engine/exec/view.hpp"
#include "engine/particles/frame.hpp"

namespace parallax::tree {

using Key = std::uint64_t;
inline constexpr int kKeyLevels = 21;

/// The curve as a state machine that takes three levels at a time. The entry at
/// (state << 9 | x << 6 | y << 3 | z) is (next state << 9 | nine bits of the key).
std::vector<std::uint16_t> hilbert_table();

/// The three bits of each axis that look-up number `step` takes.
PARALLAX_KERNEL std::uint32_t hilbert_cell(const Vec3i& narrow, int step) {
  const int shift = kNarrowBits - 3 - 3 * step;
  return (narrow.x >> shift & 7) << 6 | (narrow.y >> shift & 7) << 3 | (narrow.z >> shift & 7);
}

/// The entry that follows `entry`, which is zero at the start.
PARALLAX_KERNEL std::uint16_t hilbert_step(exec::View<const std::uint16_t> table,
                                           std::uint32_t entry, std::uint32_t cell) {
  return table[(entry & ~511U) | cell];
}

PARALLAX_KERNEL Key with_digits_of(Key key, std::uint32_t entry) {
  return key << 9 | (entry & 511U);
}

/// The key of a position inside the frame, or its leading digits: a multiple of three.
PARALLAX_KERNEL Key hilbert_key(const Vec3i& narrow, exec::View<const std::uint16_t> table,
                                int levels = kKeyLevels) {
  Key key = 0;
  std::uint32_t entry = 0;
  for (int step = 0; step < levels / 3; ++step) {
    entry = hilbert_step(table, entry, hilbert_cell(narrow, step));
    key = with_digits_of(key, entry);
  }
  return key;
}

}  // namespace parallax::tree
