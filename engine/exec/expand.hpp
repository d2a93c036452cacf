#pragma once

#include "engine/exec/scan.hpp"

namespace parallax::exec {

/// Takes the values of one item. Without room, it only counts them.
template <class T>
struct Emitter {
  View<T> room;
  LocalIndex next;

  PARALLAX_KERNEL void operator()(const T& value) {
    if (room.size() > 0) room[next] = value;
    ++next;
  }
};

namespace detail {

template <class K, class T>
struct Expand {
  static constexpr const char* kName = K::kName;
  static constexpr Index kWork = work_of<K>();
  K kernel;
  View<LocalIndex> offsets;
  View<T> values;

  PARALLAX_KERNEL void operator()(Index i) const {
    Emitter<T> emit{values, values.size() > 0 ? offsets[i] : 0};
    if (i + 1 < offsets.size()) kernel(i, emit);  // The last offset becomes the sum of all.
    if (values.size() == 0) offsets[i] = emit.next;
  }
};

}  // namespace detail

/// Collects, in order, all that kernel(i, Emitter<T>&) emits. It is called twice for each item.
template <Kernel K, class T>
void expand(Index count, const K& kernel, Buffer<T>& values) {
  if (count == 0) return values.reset(0);
  const Scratch<LocalIndex> offsets(count + 1);
  launch(count + 1, detail::Expand<K, T>{kernel, offsets.view(), {}});
  values.reset(exclusive_scan(offsets.view()));
  if (values.size() > 0) launch(count, detail::Expand<K, T>{kernel, offsets.view(), values.view()});
}

}  // namespace parallax::exec
