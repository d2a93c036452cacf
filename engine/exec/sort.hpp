#pragma once

#include <cstdint>

#include "engine/exec/buffer.hpp"

namespace parallax::exec {

/// Sorts `keys` stably, and sets order[i] to the old position of the key now at i.
void sort_keys(View<std::uint64_t> keys, View<LocalIndex> order);

/// How many of the sorted values are at most `limit`.
template <class T>
PARALLAX_KERNEL Index count_up_to(View<const T> sorted, std::type_identity_t<T> limit) {
  Index low = 0;
  for (Index high = sorted.size(); low < high;) {
    const Index middle = (low + high) / 2;
    if (sorted[middle] <= limit) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

template <class T>
struct Gather {
  static constexpr const char* kName = "gather";
  View<const T> from;
  View<const LocalIndex> order;
  View<T> to;
  PARALLAX_KERNEL void operator()(Index i) const { to[i] = from[order[i]]; }
};

/// The reverse of `Gather`. No place may be named twice.
template <class T>
struct PutAt {
  static constexpr const char* kName = "put values";
  View<const T> from;
  View<const LocalIndex> places;
  View<T> to;
  PARALLAX_KERNEL void operator()(Index i) const { to[places[i]] = from[i]; }
};

/// The values at `chosen`.
template <class T>
Buffer<T> gathered(View<const T> values, View<const LocalIndex> chosen) {
  Buffer<T> result(chosen.size());
  launch(chosen.size(), Gather<T>{values, chosen, result.view()});
  return result;
}

/// Moves the value at order[i] to i.
template <class T>
void permute(View<T> values, View<const LocalIndex> order) {
  const Scratch<T> ordered(order.size());
  launch(order.size(), Gather<T>{values, order, ordered.view()});
  copy<T>(ordered.view(), values);
}

}  // namespace parallax::exec
