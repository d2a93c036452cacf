#pragma once

#include "engine/exec/buffer.hpp"
#include "engine/exec/math.hpp"

namespace parallax::exec {

/// Replaces each value by the sum of those before it, and returns the sum of all.
LocalIndex exclusive_scan(View<LocalIndex> values);

inline constexpr LocalIndex kNotChosen = -1;

/// Collects, in order, the values other than kNotChosen. It may change `values`.
void compact(View<LocalIndex> values, Buffer<LocalIndex>& chosen);

template <class K>
struct Choose {
  static constexpr const char* kName = K::kName;
  static constexpr Index kWork = work_of<K>();
  K kernel;
  View<LocalIndex> values;

  PARALLAX_KERNEL void operator()(Index i) const { values[i] = kernel(i); }
};

/// Collects, in order, the values kernel(i) other than kNotChosen.
template <Kernel K>
void select(Index count, const K& kernel, Buffer<LocalIndex>& chosen) {
  const Scratch<LocalIndex> values(count);
  launch(count, Choose<K>{kernel, values.view()});
  compact(values.view(), chosen);
}

}  // namespace parallax::exec
