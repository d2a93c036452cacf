#pragma once

#include "engine/exec/kernel.hpp"
#include "engine/exec/offload/nvidia.hpp"

namespace parallax::exec {

inline constexpr int kBlockThreads = 128;

template <class K>
__global__ __launch_bounds__(kBlockThreads) void run_item(Index count,
                                                          const __grid_constant__ K kernel) {
  const Index i = Index{blockIdx.x} * kBlockThreads + threadIdx.x;
  if (i < count) kernel(i);
}

/// All work goes to the default stream, in order.
template <class K>
void run_items(Index count, const K& kernel) {
  run_item<<<divide_up(count, kBlockThreads), kBlockThreads>>>(count, kernel);
  nvidia::queued(K::kName);
}

}  // namespace parallax::exec
