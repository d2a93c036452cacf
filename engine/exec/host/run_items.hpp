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
  constexpr Index kSmallestChunk = divide_up(2048, work_of<K>());
  constexpr Index kChunksPerThread = 8;
  const Index threads = omp_get_max_threads();
  if (threads == 1 || count <= kSmallestChunk) return run_range(0, count, kernel);
  const Index chunk = std::max(kSmallestChunk, divide_up(count, kChunksPerThread * threads));
#pragma omp parallel for schedule(dynamic)
  for (Index begin = 0; begin < count; begin += chunk) {
    run_range(begin, std::min(begin + chunk, count), kernel);
  }
}

}  // namespace parallax::exec
