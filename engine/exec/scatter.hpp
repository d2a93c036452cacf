#pragma once

#include <cstdint>

#include "engine/exec/launch.hpp"
#include "engine/exec/planes.hpp"
#include "engine/exec/view.hpp"

// scatter(count, planes, kernel) adds integers to a periodic stack of planes, so the result does
// not depend on the order. Item i touches no others than kernel.planes(i), and
// kernel(i, adder) calls adder.add(cell, value) in each plane for which adder.owns(plane) holds.
// adder.add_three(cells, values) serves neighbours; a fourth cell must exist, and be given zero.
#if defined(PARALLAX_BACKEND_HOST)
#include "engine/exec/host/scatter.hpp"
#else
#include "engine/exec/offload/scatter.hpp"
#endif
#if defined(PARALLAX_WARPS)
#include "engine/exec/warp/scatter.hpp"
#endif

namespace parallax::exec {

/// For a kernel that calls only `add_three`, on cells of `sums`, and whose consecutive items mostly
/// add to the same ones.
template <Kernel K>
void scatter_overlapping(Index count, [[maybe_unused]] int planes,
                         [[maybe_unused]] View<std::uint32_t> sums, const K& kernel) {
#if defined(PARALLAX_WARPS)
  using Tiled = warp::ScatterThroughTile<K>;
  counters().work_items += count;
  launch_blocks(divide_up(count, Tiled::kThreads), Tiled{count, sums, kernel});
#else
  scatter(count, planes, kernel);
#endif
}

}  // namespace parallax::exec
