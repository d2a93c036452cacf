#pragma once

#include "engine/exec/buffer.hpp"
#include "engine/exec/math.hpp"
#include "engine/exec/pending.hpp"
#include "engine/exec/team.hpp"
#include "engine/exec/warp/reduce.hpp"

namespace parallax::exec {

/// A result starts as its own neutral element, and takes in others by `merge`.
template <class T>
struct Sum {
  T value{};
  PARALLAX_KERNEL void merge(const Sum& other) { value += other.value; }
};

/// Of values that are not negative.
template <class T>
struct Max {
  T value{};
  PARALLAX_KERNEL void merge(const Max& other) { value = max(value, other.value); }
};

namespace detail {

inline constexpr Index kHostFanIn = 256;

/// Each item merges `fan_in` values, which lie `interleave` apart.
template <class K, class Result>
struct ReducePass {
  static constexpr const char* kName = K::kName;
  static constexpr Index kWork = (kOffloads ? kRowDepth : kHostFanIn) * work_of<K>();
  K kernel;
  Index count;
  Index fan_in, interleave;
  View<Result> partials;

  PARALLAX_KERNEL void operator()(Index item) const {
    const Index stride = kOffloads ? kWarpSize : interleave;
    const Index span = stride * (kOffloads ? kRowDepth : fan_in);
    const Index first = item / stride * span + item % stride;
    const Index end = min(first + span, count);
    Result result{};
    for (Index i = first; i < end; i += stride) result.merge(kernel(i));
    partials[item] = result;
  }
};

/// Merges the `lanes` partial results of a row.
template <class Result>
struct FoldRow {
  static constexpr const char* kName = "merge partial results";
  View<Result> partials;
  Index lanes;

  PARALLAX_KERNEL Result operator()(Index row) const {
    return exec::fold(partials.window(row * lanes), lanes);
  }
};

template <class Result>
struct StoreResult {
  static constexpr const char* kName = FoldRow<Result>::kName;
  FoldRow<Result> fold;
  View<Result> result;

  PARALLAX_KERNEL void operator()(Index row) const { result[0] = fold(row); }
};

template <class K, class Result>
void reduce_in_passes(Index count, const K& kernel, View<Result> result) {
  const bool as_warps = kOffloads || exact();
  const Index fan_in = as_warps ? kRowDepth : kHostFanIn;
  const Index lanes = as_warps ? kWarpSize : 1;
  const Index rows = divide_up(count, fan_in * lanes);
  const Scratch<Result> partials(rows * lanes);
  launch(rows * lanes, ReducePass<K, Result>{kernel, count, fan_in, lanes, partials.view()});
  const FoldRow<Result> fold{partials.view(), lanes};
  if (rows == 1) return launch(1, StoreResult<Result>{fold, result});
  reduce_in_passes(rows, fold, result);
}

}  // namespace detail

/// Calls kernel(i) once for each i, and merges the results in an order that depends on `count`
/// alone; in exact mode, in the same order on every back end.
template <Kernel K, class Result = decltype(std::declval<K>()(Index{}))>
Pending<Result> start_reduce(Index count, const K& kernel) {
  if (count <= 0) return {};
  counters().work_items += count;
  return Pending<Result>::from([&](View<Result> result) {
    if constexpr (kWarps) {
      detail::reduce_as_warps(count, kernel, result);
    } else {
      detail::reduce_in_passes(count, kernel, result);
    }
  });
}

/// Likewise, and waits for the result.
template <Kernel K>
auto reduce(Index count, const K& kernel) {
  return start_reduce(count, kernel).get();
}

}  // namespace parallax::exec
