#pragma once

#include "engine/exec/kernel.hpp"

/// Marks the loop over a strip, whose iterations must be independent.
#define PARALLAX_STRIP PARALLAX_LANES PARALLAX_ROLLED

namespace parallax::exec {

/// How many consecutive items of a launch share a row, taking its elements in turn. A CPU takes the
/// whole row and vectorises the loop. A GPU gives it a warp, whose threads read side by side. The
/// virtual device runs the same code with two, which costs it little.
#if defined(PARALLAX_BACKEND_HOST)
inline constexpr int kStripsPerRow = 1;
#elif defined(PARALLAX_VIRTUAL_DEVICE)
inline constexpr int kStripsPerRow = 2;
#else
inline constexpr int kStripsPerRow = kWarpSize;
#endif

/// An item's part of a row: every kStripsPerRow-th element from `first` on.
struct Strip {
  Index row;
  int first;
};

inline Index strips(Index rows) { return rows * kStripsPerRow; }

PARALLAX_KERNEL Strip strip_of(Index item) {
  const auto bits = static_cast<std::uint64_t>(item);
  return {static_cast<Index>(bits / kStripsPerRow), static_cast<int>(bits % kStripsPerRow)};
}

}  // namespace parallax::exec
