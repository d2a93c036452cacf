#pragma once

#include <type_traits>

#include "engine/exec/device.hpp"
#include "engine/exec/kernel.hpp"

namespace parallax::exec {

/// A kernel is a named aggregate of views and values.
template <class K>
concept Kernel =
    std::is_aggregate_v<K> && std::is_trivially_copyable_v<K> && requires { K::kName; };

/// The work of one item, in units of a few loads and stores. A kernel may state it as `kWork`, so
/// that the CPU knows when threads pay.
template <class K>
constexpr Index work_of() {
  if constexpr (requires { K::kWork; }) return K::kWork;
  return 1;
}

}  // namespace parallax::exec

#if defined(PARALLAX_BACKEND_HOST)
#include "engine/exec/host/run_items.hpp"
#elif defined(PARALLAX_WARPS)
#include "engine/exec/warp/run_items.hpp"
#elif defined(PARALLAX_BACKEND_OPENMP_TARGET)
#include "engine/exec/offload/run_items_openmp.hpp"
#elif defined(PARALLAX_BACKEND_OPENACC)
#include "engine/exec/offload/run_items_openacc.hpp"
#else
#error "Link one of the parallax_backend_* targets"
#endif

namespace parallax::exec {

/// Calls kernel(i) for each i below `count`, in any order. They may still be running when it
/// returns, but later launches and transfers wait for them.
template <Kernel K>
void launch(Index count, const K& kernel) {
  if (count <= 0) return;
  ++counters().launches;
  counters().work_items += count;
  run_items(count, kernel);
}

}  // namespace parallax::exec
