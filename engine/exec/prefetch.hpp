#pragma once

#include "engine/exec/view.hpp"

namespace parallax::exec {

/// Asks a CPU for one element, which need not exist.
template <class T>
PARALLAX_KERNEL void prefetch([[maybe_unused]] View<T> values, [[maybe_unused]] Index i) {
#if defined(PARALLAX_BACKEND_HOST)
  __builtin_prefetch(values.device_address() + i);
#endif
}

/// Asks a CPU for the elements from `first` to `end` - 1, or the first of them if they are many. A
/// device hides the wait by itself.
template <class T>
PARALLAX_KERNEL void prefetch([[maybe_unused]] View<T> values, [[maybe_unused]] Index first,
                              [[maybe_unused]] Index end) {
#if defined(PARALLAX_BACKEND_HOST)
  constexpr Index kPerLine = 64 / sizeof(T);
  constexpr Index kLines = 8;
  PARALLAX_UNROLL
  for (Index line = 0; line < kLines; ++line) {
    const Index i = first + line * kPerLine;
    __builtin_prefetch(values.device_address() + (i < end ? i : first));
  }
#endif
}

}  // namespace parallax::exec
