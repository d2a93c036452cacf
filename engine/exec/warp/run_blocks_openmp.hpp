#pragma once

#include <cstdint>
#include <utility>

#include "engine/exec/offload/nvidia_region.hpp"
#include "engine/exec/warp/block.hpp"

namespace parallax::exec {

#pragma omp begin declare target
template <class K>
PARALLAX_KERNEL void enter_block([[maybe_unused]] const K& kernel) {
#if defined(__CUDA_ARCH__)
  // Clang drops the launch bounds of a bare region. cmake/bounded-ptxas makes them from this line.
  asm volatile("// launch bounds %0 %1" : : "n"(K::kThreads), "n"(least_blocks_of<K>()));
  static __attribute__((address_space(3), loader_uninitialized)) SharedBytes<K> shared;
  call_block(kernel, __nvvm_read_ptx_sreg_ctaid_x(), __nvvm_read_ptx_sreg_tid_x(),
             *(SharedBytes<K>*)&shared);
#endif
}
#pragma omp end declare target

/// OpenMP would copy a struct to the device's memory before each launch, and every thread would
/// load it from there. Scalars are parameters of the kernel, so the struct travels as its words.
template <class K, class... Word>
void run_words(int blocks, Word... words) {
#pragma omp target teams ompx_bare num_teams(blocks) thread_limit(K::kThreads)
  {
    struct alignas(std::uint64_t) alignas(K) Padded {
      K kernel;
    };
    const std::uint64_t all[] = {words...};
    enter_block(__builtin_bit_cast(Padded, all).kernel);
  }
}

/// All work goes to the default stream, in order.
template <class K>
void run_blocks(Index blocks, const K& kernel) {
  std::uint64_t words[divide_up(sizeof(K), 8)]{};
  __builtin_memcpy(words, &kernel, sizeof(K));
  static nvidia::TargetRegion region{K::kName};
  nvidia::queue_next(region);
  [&]<std::size_t... kWord>(std::index_sequence<kWord...>) {
    run_words<K>(static_cast<int>(blocks), words[kWord]...);
  }(std::make_index_sequence<sizeof words / 8>());
  nvidia::check_queued(region);
}

}  // namespace parallax::exec
