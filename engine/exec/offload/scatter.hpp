#pragma once

#include <cstdint>

#include "engine/exec/atomic.hpp"
#include "engine/exec/launch.hpp"

namespace parallax::exec {

struct AtomicAdder {
  [[nodiscard]] PARALLAX_KERNEL static bool owns(int /*plane*/) { return true; }
  PARALLAX_KERNEL static void add(std::uint32_t& cell, std::uint32_t value) {
    atomic::add(cell, value);
  }
  PARALLAX_KERNEL static void add_three(std::uint32_t* cells, QuadInts values) {
    PARALLAX_UNROLL
    for (int k = 0; k < 3; ++k) add(cells[k], values[k]);
  }
};

template <class K>
struct ScatterItem {
  static constexpr const char* kName = K::kName;
  K kernel;
  PARALLAX_KERNEL void operator()(Index i) const { kernel(i, AtomicAdder{}); }
};

template <Kernel K>
void scatter(Index count, int /*planes*/, const K& kernel) {
  launch(count, ScatterItem<K>{kernel});
}

}  // namespace parallax::exec
