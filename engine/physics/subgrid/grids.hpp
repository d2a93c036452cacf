#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include "engine/exec/math.hpp"

namespace parallax::subgrid {

/// A place between two nodes of a table. Beyond the table, it is the nearest node.
struct Place {
  int low, high;
  float share;  ///< Of the way from one to the other.

  PARALLAX_KERNEL static float between(float from, float to, float share) {
    return exec::fma(share, to - from, from);
  }
};

/// `nodes` increase.
inline Place place_among(std::span<const double> nodes, double value) {
  const auto above = static_cast<int>(std::ranges::upper_bound(nodes, value) - nodes.begin());
  if (above == 0) return {0, 0, 0};
  if (above == std::ssize(nodes)) return {above - 1, above - 1, 0};
  return {above - 1, above,
          static_cast<float>((value - nodes[above - 1]) / (nodes[above] - nodes[above - 1]))};
}

/// Nodes from 2^kLow to 2^kHigh, with 2^kBits even steps in each octave. A float's bits give its
/// place, so no logarithm is needed, and every build finds the same.
template <int kLow, int kHigh, int kBits>
struct OctaveGrid {
  static constexpr int kNodes = ((kHigh - kLow) << kBits) + 1;

  PARALLAX_KERNEL static float node(int index) {
    return exec::bit_cast<float>((kFirst + index) << kShift);
  }
  PARALLAX_KERNEL static Place place(float value) {
    const auto bits =
        exec::bit_cast<std::int32_t>(exec::min(exec::max(value, node(0)), node(kNodes - 1)));
    const int low = (bits >> kShift) - kFirst;
    return {low, exec::min(low + 1, kNodes - 1),
            static_cast<float>(bits & ((1 << kShift) - 1)) / (1 << kShift)};
  }

 private:
  static constexpr int kShift = 23 - kBits;
  static constexpr int kFirst = (127 + kLow) << kBits;
};

}  // namespace parallax::subgrid
