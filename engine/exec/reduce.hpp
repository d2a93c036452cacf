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

/// A device's items take few values each, so interleaved that a warp's loads coalesce.
inline constexpr Index kDeviceFanIn = 32, kHostFanIn = 256, kDeviceInterleave = 32;

template <class K, class Result>
struct ReducePass {
  static constexpr const char* kName = K::kName;
  static constexpr Index kWork = (kOffloads ? kDeviceFanIn : kHostFanIn) * work_of<K>();
  K kernel;
  Index count;
  Index fan_in, interleave;
  View<Result> partials;

  PARALLAX_KERNEL void operator()(Index item) const {
    const Index stride = interleave;
    const Index span = stride * (kOffloads ? kDeviceFanIn : fan_in);
    const Index first = item / stride * span + item % stride;
    const Index end = min(first + span, count);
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
/// alone; in exact mode, in the same order on every back end.
template <Kernel K, class Result = decltype(std::declval<K>()(Index{}))>
Result reduce(Index count, const K& kernel) {
  if (count <= 0) return {};
  counters().work_items += count;
  const bool as_device = kOffloads || exact();
  const Index fan_in = as_device ? detail::kDeviceFanIn : detail::kHostFanIn;
  const Index interleave = as_device && count > fan_in ? detail::kDeviceInterleave : 1;
  const Index items = divide_up(count, fan_in * interleave) * interleave;
  const Scratch<Result> partials(items);
  launch(items, detail::ReducePass<K, Result>{kernel, count, fan_in, interleave, partials.view()});
  if (items == 1) return download(partials.view())[0];
  return reduce<detail::ReadPartial<Result>, Result>(items, {partials.view()});
}

}  // namespace parallax::exec
