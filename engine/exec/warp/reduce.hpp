#pragma once

#include "engine/exec/atomic.hpp"
#include "engine/exec/buffer.hpp"
#include "engine/exec/math.hpp"
#include "engine/exec/warp/intrinsics.hpp"

namespace parallax::exec::detail {

/// A row of a reduction has this many values for each lane of a warp, interleaved.
inline constexpr int kRowDepth = 4;
inline constexpr Index kRowLength = Index{kRowDepth} * kWarpSize;

/// All levels of a reduction in one launch. A warp merges a row, and the last warp to bring a value
/// to a row of the next level goes on with that.
template <class K, class Result>
struct ReduceRows {
  static constexpr const char* kName = K::kName;
  K kernel;
  Index count;
  View<Result> partials;      ///< Level after level.
  View<LocalIndex> arrivals;  ///< By row of `partials`; zero before and after.
  View<Result> result;

  template <class Values>
  PARALLAX_KERNEL static Result merge_row(const Values& values, Index row, Index length) {
    const Index end = min((row + 1) * kRowLength, length);
    Result own{};
    for (Index i = row * kRowLength + warp::lane(); i < end; i += kWarpSize) own.merge(values(i));
    return warp::fold(own);
  }

  struct Stored {
    const Result* values;
    PARALLAX_KERNEL Result operator()(Index i) const { return values[i]; }
  };

  PARALLAX_KERNEL void operator()(Index thread) const {
    Index row = thread / kWarpSize;
    Result merged = merge_row(kernel, row, count);
    Index first = 0;
    for (Index length = divide_up(count, kRowLength); length > 1;
         length = divide_up(length, kRowLength)) {
      bool last = false;
      if (warp::lane() == 0) {
        partials[first + row] = merged;
        const auto expected =
            static_cast<LocalIndex>(min(kRowLength, length - row / kRowLength * kRowLength));
        last = atomic::arrives_last(arrivals[(first + row) / kRowLength], 1, expected);
      }
      if (warp::ballot(last) == 0) return;
      warp::sync();
      row /= kRowLength;
      merged = merge_row(Stored{partials.window(first)}, row, length);
      first += divide_up(length, kRowLength) * kRowLength;
    }
    if (warp::lane() == 0) result[0] = merged;
  }
};

/// Counters that every reduction leaves at zero.
inline View<LocalIndex> row_arrivals(Index rows) {
  static auto* const counters = new Buffer<LocalIndex>;  // Outlives the offload runtime.
  if (rows > counters->size()) {
    counters->reset(2 * rows + 1024);
    fill(counters->view(), 0);
  }
  return counters->view();
}

template <class K, class Result>
void reduce_as_warps(Index count, const K& kernel, View<Result> result) {
  const Index rows = divide_up(count, kRowLength);
  Index upper_rows = 0;
  for (Index length = rows; length > 1; upper_rows += length)
    length = divide_up(length, kRowLength);
  const Scratch<Result> partials(upper_rows * kRowLength);
  launch(rows * kWarpSize,
         ReduceRows<K, Result>{kernel, count, partials.view(), row_arrivals(upper_rows), result});
}

}  // namespace parallax::exec::detail
