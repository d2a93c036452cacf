#pragma once

#include "engine/exec/offload/nvidia.hpp"
#include "engine/exec/warp/block.hpp"

namespace parallax::exec {

template <class K>
__global__ __launch_bounds__(K::kThreads, least_blocks_of<K>()) void run_block(
    const __grid_constant__ K kernel) {
  __shared__ SharedBytes<K> shared;
  call_block(kernel, blockIdx.x, static_cast<int>(threadIdx.x), shared);
}

/// All work goes to the default stream, in order.
template <class K>
void run_blocks(Index blocks, const K& kernel) {
  run_block<<<blocks, K::kThreads>>>(kernel);
  nvidia::queued(K::kName);
}

}  // namespace parallax::exec
