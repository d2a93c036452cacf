#pragma once

#include <type_traits>

#include "engine/exec/launch.hpp"
#include "engine/exec/vec3.hpp"
#include "engine/exec/warp/intrinsics.hpp"

// A team is the threads that share one item. Code that is written for either kind strides from
// `rank()` by `kSize`, and then combines what its threads have found.
namespace parallax::exec {

struct Solo {
  static constexpr int kSize = 1;

  PARALLAX_KERNEL static int rank() { return 0; }
  template <class T>
  PARALLAX_KERNEL static T min(const T& value) {
    return value;
  }
  template <class T>
  PARALLAX_KERNEL static T max(const T& value) {
    return value;
  }
};

struct Warp {
  static constexpr int kSize = kWarpSize;

  PARALLAX_KERNEL static int rank() { return warp::lane(); }
  PARALLAX_KERNEL static float min(float value) { return warp::min(value); }
  PARALLAX_KERNEL static float max(float value) { return warp::max(value); }
  PARALLAX_KERNEL static Vec3f min(const Vec3f& a) { return {min(a.x), min(a.y), min(a.z)}; }
  PARALLAX_KERNEL static Vec3f max(const Vec3f& a) { return {max(a.x), max(a.y), max(a.z)}; }
};

/// Merges a power of two of values in place, as a balanced tree over neighbours. That is how one
/// thread repeats the order of `warp::fold`.
template <class T>
PARALLAX_KERNEL T fold(T* values, Index count) {
  for (Index stride = 1; stride < count; stride *= 2) {
    for (Index k = 0; k < count; k += 2 * stride) values[k].merge(values[k + stride]);
  }
  return values[0];
}

/// The largest team that this back end has.
using Team = std::conditional_t<kWarps, Warp, Solo>;

template <class K>
struct EachTeam {
  static constexpr const char* kName = K::kName;
  static constexpr Index kWork = work_of<K>();
  K kernel;

  PARALLAX_KERNEL void operator()(Index thread) const { kernel(thread / Team::kSize); }
};

/// Calls kernel(i) with every thread of a `Team`, for each i below `count`.
template <Kernel K>
void launch_teams(Index count, const K& kernel) {
  launch(count * Team::kSize, EachTeam<K>{kernel});
}

}  // namespace parallax::exec
