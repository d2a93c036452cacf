#pragma once

#include <omp.h>

#include <algorithm>

#include "engine/exec/launch.hpp"

namespace parallax::exec {

// The kernel is passed by value, so that the compiler knows that no store changes its views.
template <class K>
void run_range(Index begin, Index end, const K kernel) {
  for (Index i = begin; i < end; ++i) kernel(i);
}

template <class K>
void run_items(Index count, const K& kernel) {
  constexpr Index kSmallestShare = divide_up(1024, work_of<K>());
  const Index shares = std::min<Index>(omp_get_max_threads(), count / kSmallestShare);
  if (shares <= 1) return run_range(0, count, kernel);
  // Fixed shares, so that from one kernel to the next a thread finds its items in its own cache.
#pragma omp parallel for schedule(static, 1)
  for (Index share = 0; share < shares; ++share) {
    run_range(count * share / shares, count * (share + 1) / shares, kernel);
  }
}

}  // namespace parallax::exec
