#pragma once

#include "engine/exec/atomic.hpp"
#include "engine/exec/view.hpp"

namespace parallax::fof {

/// Disjoint sets that many threads join at once (Jaiganesh & Burtscher 2018). A parent never has a
/// higher index than its child, so each root ends as its set's lowest index, in any order of work.
struct UnionFind {
  exec::View<LocalIndex> parent;

  [[nodiscard]] PARALLAX_KERNEL LocalIndex root(LocalIndex i) const {
    LocalIndex above = exec::atomic::load(parent[i]);
    for (LocalIndex next = 0; (next = exec::atomic::load(parent[above])) != above; above = next) {
      exec::atomic::store(parent[i], next);
      i = above;
    }
    return above;
  }

  PARALLAX_KERNEL void join(LocalIndex a, LocalIndex b) const {
    for (a = root(a), b = root(b); a != b; a = root(a), b = root(b)) {
      const LocalIndex high = a > b ? a : b;
      if (exec::atomic::replace(parent[high], high, a > b ? b : a)) return;
    }
  }
};

}  // namespace parallax::fof
