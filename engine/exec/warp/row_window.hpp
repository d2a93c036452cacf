#pragma once

#include "engine/exec/math.hpp"
#include "engine/exec/warp/intrinsics.hpp"

namespace parallax::exec {

/// Seven floats lie within four aligned pairs, and their middle three within the inner two. Each of
/// two threads loads one inner pair and its outer neighbour, so they read a sector together.
class RowWindow {
 public:
  /// Whole warps. The items that are left over repeat the last window.
  static Index items(Index windows) { return divide_up(2 * windows, kWarpSize) * kWarpSize; }
  PARALLAX_KERNEL static Index window_of(Index item, Index windows) {
    return min(item >> 1, windows - 1);
  }
  PARALLAX_KERNEL static bool leads(Index item, Index windows) {
    return (item & 1) == 0 && item >> 1 < windows;
  }

  PARALLAX_KERNEL RowWindow(Index item, int first) : first_(first), upper_((item & 1) != 0) {}

  [[nodiscard]] PARALLAX_KERNEL int start() const { return (first_ & -2) + (upper_ ? 4 : 2); }

  PARALLAX_KERNEL static Quad middle(const float* at) {
    const Pair inner = pair_at(at);
    return Quad{inner.low, inner.high};
  }
  [[nodiscard]] PARALLAX_KERNEL Floats whole(const float* at) const {
    const Pair inner = pair_at(at), outer = pair_at(at + (upper_ ? 2 : -2));
    return Floats{inner.low, inner.high, outer.low, outer.high};
  }

  [[nodiscard]] PARALLAX_KERNEL Quad joined(Quad sum) const {
    const float aligned[] = {sum[0], sum[1], of_upper(sum[0]), of_upper(sum[1])};
    return shifted<Quad>(aligned);
  }
  [[nodiscard]] PARALLAX_KERNEL Floats joined(Floats sum) const {
    const float aligned[] = {sum[2],           sum[3],           sum[0],
                             sum[1],           of_upper(sum[0]), of_upper(sum[1]),
                             of_upper(sum[2]), of_upper(sum[3])};
    return shifted<Floats>(aligned);
  }

 private:
  struct alignas(8) Pair {
    float low, high;
  };

  PARALLAX_KERNEL static Pair pair_at(const float* at) {
    return *reinterpret_cast<const Pair*>(at);
  }
  PARALLAX_KERNEL static float of_upper(float value) {
    return warp::shuffle(value, warp::lane() | 1);
  }

  template <class Result, int kCount>
  [[nodiscard]] PARALLAX_KERNEL Result shifted(const float (&aligned)[kCount]) const {
    Result result{};
    PARALLAX_UNROLL
    for (int k = 0; k + 1 < kCount; ++k) {
      const float even = aligned[k], odd = aligned[k + 1];
      result[k] = (first_ & 1) != 0 ? odd : even;
    }
    return result;
  }

  int first_;
  bool upper_;
};

}  // namespace parallax::exec
