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

/// The key of a position inside the frame, or its leading digits: a multiple of three.
PARALLAX_KERNEL Key hilbert_key(const Vec3i& narrow, exec::View<const std::uint16_t> table,
                                int levels = kKeyLevels) {
  Key key = 0;
  std::uint32_t entry = 0;
  for (int shift = kNarrowBits - 3; shift >= kNarrowBits - levels; shift -= 3) {
    const std::uint32_t cell =
        (narrow.x >> shift & 7) << 6 | (narrow.y >> shift & 7) << 3 | (narrow.z >> shift & 7);
    entry = table[(entry & ~511U) | cell];
    key = key << 9 | (entry & 511U);
  }
  return key;
}

}  // namespace parallax::tree
