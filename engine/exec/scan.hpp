#pragma once

#include "engine/exec/buffer.hpp"
#include "engine/exec/math.hpp"

namespace parallax::exec {

/// Replaces each value by the sum of those before it, and returns the sum of all.
LocalIndex exclusive_scan(View<LocalIndex> values);

namespace detail {

inline constexpr Index kScanChunk = kOffloads ? 32 : 512;

template <class K>
struct CountChosen {
  static constexpr const char* kName = K::kName;
  static constexpr Index kWork = kScanChunk * work_of<K>();
  K kernel;
  Index count;
  View<LocalIndex> counts;

  PARALLAX_KERNEL void operator()(Index chunk) const {
    const Index end = min((chunk + 1) * kScanChunk, count);
    LocalIndex chosen = 0;
    for (Index i = chunk * kScanChunk; i < end; ++i) chosen += kernel(i) >= 0 ? 1 : 0;
    counts[chunk] = chosen;
  }
};

template <class K>
struct WriteChosen {
  static constexpr const char* kName = K::kName;
  static constexpr Index kWork = kScanChunk * work_of<K>();
  K kernel;
  Index count;
  View<const LocalIndex> offsets;
  View<LocalIndex> chosen;

  PARALLAX_KERNEL void operator()(Index chunk) const {
    const Index end = min((chunk + 1) * kScanChunk, count);
    LocalIndex next = offsets[chunk];
    for (Index i = chunk * kScanChunk; i < end; ++i) {
      const LocalIndex value = kernel(i);
      if (value >= 0) chosen[next++] = value;
    }
  }
};

}  // namespace detail

inline constexpr LocalIndex kNotChosen = -1;

/// Collects, in order, the values kernel(i) other than kNotChosen.
template <Kernel K>
void select(Index count, const K& kernel, Buffer<LocalIndex>& chosen) {
  const Index chunks = divide_up(count, detail::kScanChunk);
  const Scratch<LocalIndex> offsets(chunks);
  launch(chunks, detail::CountChosen<K>{kernel, count, offsets.view()});
  chosen.reset(exclusive_scan(offsets.view()));
  launch(chunks, detail::WriteChosen<K>{kernel, count, offsets.view(), chosen.view()});
}

}  // namespace parallax::exec
