#pragma once

#include "engine/exec/buffer.hpp"
#include "engine/exec/math.hpp"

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

inline constexpr Index kFanIn = kOffloads ? 32 : 256;
inline constexpr Index kInterleave = kOffloads ? 32 : 1;  ///< So that a warp's loads coalesce.

template <class K, class Result>
struct ReducePass {
  static constexpr const char* kName = K::kName;
  static constexpr Index kWork = kFanIn * work_of<K>();
  K kernel;
  Index count;
  Index interleave;
  View<Result> partials;

  PARALLAX_KERNEL void operator()(Index item) const {
    const Index stride = kInterleave == 1 ? 1 : interleave;
    const Index first = item / stride * stride * kFanIn + item % stride;
    const Index end = min(first + stride * kFanIn, count);
    Result result{};
    for (Index i = first; i < end; i += stride) result.merge(kernel(i));
    partials[item] = result;
  }
};

template <class Result>
struct ReadPartial {
  static constexpr const char* kName = "merge partial results";
  View<const Result> partials;
  PARALLAX_KERNEL Result operator()(Index i) const { return partials[i]; }
};

}  // namespace detail

/// Calls kernel(i) once for each i, and merges the results in an order that depends on `count`
/// alone.
template <Kernel K, class Result = decltype(std::declval<K>()(Index{}))>
Result reduce(Index count, const K& kernel) {
  using detail::kFanIn;
  if (count <= 0) return {};
  counters().work_items += count;
  const Index interleave = count > kFanIn ? detail::kInterleave : 1;
  const Index items = divide_up(count, kFanIn * interleave) * interleave;
  const Scratch<Result> partials(items);
  launch(items, detail::ReducePass<K, Result>{kernel, count, interleave, partials.view()});
  if (items == 1) return download(partials.view())[0];
  return reduce<detail::ReadPartial<Result>, Result>(items, {partials.view()});
}

}  // namespace parallax::exec
