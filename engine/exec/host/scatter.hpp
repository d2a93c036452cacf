#pragma once

#include <omp.h>

#include <algorithm>
#include <cstdint>
#include <vector>

#include "engine/exec/launch.hpp"
#include "engine/exec/planes.hpp"
#include "engine/exec/view.hpp"

namespace parallax::exec {

/// Each thread owns a slab of planes, which spares the CPU atomic additions.
struct SlabAdder {
  int begin;
  int end;
  [[nodiscard]] PARALLAX_KERNEL bool owns(int plane) const { return plane >= begin && plane < end; }
  PARALLAX_KERNEL static void add(std::uint32_t& cell, std::uint32_t value) { cell += value; }
  PARALLAX_KERNEL static void add_three(std::uint32_t* cells, QuadInts values) {
    using Sums = Vector<std::uint32_t, 4>;
    const Sums sums = load<Sums>(cells) + bit_cast<Sums>(values);
    __builtin_memcpy(cells, &sums, sizeof sums);
  }
};

template <class K>
void scatter_range(Index begin, Index end, const K kernel, SlabAdder adder) {
  for (Index i = begin; i < end; ++i) kernel(i, adder);
}

template <Kernel K>
void scatter(Index count, int planes, const K& kernel) {
  ++counters().launches;
  if (omp_get_max_threads() == 1) return scatter_range(0, count, kernel, {0, planes});

  // Items that are close in memory are close in space, so most chunks concern one slab.
  constexpr Index kChunk = 16;
  std::vector<Planes> touched(divide_up(count, kChunk));
#pragma omp parallel
  {
#pragma omp for
    for (Index chunk = 0; chunk < std::ssize(touched); ++chunk) {
      Planes span{planes, 0};
      for (Index i = chunk * kChunk; i < std::min((chunk + 1) * kChunk, count); ++i) {
        span.merge(kernel.planes(i));
      }
      touched[chunk] = span;
    }
    const int thread = omp_get_thread_num();
    const int threads = omp_get_num_threads();
    const SlabAdder slab{planes * thread / threads, planes * (thread + 1) / threads};
    for (Index chunk = 0; chunk < std::ssize(touched); ++chunk) {
      const Planes span = touched[chunk];
      if ((span.begin < slab.end && span.end > slab.begin) || span.end - planes > slab.begin) {
        scatter_range(chunk * kChunk, std::min((chunk + 1) * kChunk, count), kernel, slab);
      }
    }
  }
}

}  // namespace parallax::exec
