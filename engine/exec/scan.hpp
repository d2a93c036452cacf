#pragma once

#include "base/errors.hpp"
#include "engine/exec/buffer.hpp"
#include "engine/exec/math.hpp"
#include "engine/exec/pending.hpp"

namespace parallax::exec {

/// Replaces each value by the sum of those before it, without waiting for a GPU.
void start_scan(View<LocalIndex> values);

/// Does the same to values whose last is zero, and returns what takes its place: the sum of all.
LocalIndex exclusive_scan(View<LocalIndex> values);

inline constexpr LocalIndex kNotChosen = -1;

/// Collects, in order, the values other than kNotChosen. It may change `values`.
void compact(View<LocalIndex> values, Buffer<LocalIndex>& chosen);

/// Moves them to the front instead, and leaves their number on the device. Only where kWarps holds.
void compact_in_place(View<LocalIndex> values, View<LocalIndex> count);

inline void keep_first(View<const LocalIndex> values, Index count, Buffer<LocalIndex>& kept) {
  kept.reset(count);
  copy_bytes(values.part(0, count).as<const std::byte>(), kept.view().as<std::byte>());
}

template <class K>
struct Choose {
  static constexpr const char* kName = K::kName;
  static constexpr Index kWork = work_of<K>();
  K kernel;
  View<LocalIndex> values;

  PARALLAX_KERNEL void operator()(Index i) const { values[i] = kernel(i); }
};

/// Counts what a chunk of items chooses or, once the counts are summed up, writes it.
template <class K, bool kWriting>
struct ChooseInChunk {
  static constexpr const char* kName = K::kName;
  static constexpr Index kChunk = 512, kWork = kChunk * work_of<K>();
  K kernel;
  Index count;
  View<LocalIndex> offsets, chosen;

  PARALLAX_KERNEL void operator()(Index chunk) const {
    if constexpr (kWriting) {
      // A value that is not chosen is overwritten by the next that is.
      for (Index i = chunk * kChunk, next = offsets[chunk], last = offsets[chunk + 1]; next < last;
           ++i) {
        const LocalIndex value = kernel(i);
        chosen[next] = value;
        next += value != kNotChosen ? 1 : 0;
      }
    } else {
      const Index end = min((chunk + 1) * kChunk, count);
      LocalIndex found = 0;
      for (Index i = chunk * kChunk; i < end; ++i) found += kernel(i) != kNotChosen ? 1 : 0;
      offsets[chunk] = found;
    }
  }
};

/// Collects, in order, the values kernel(i) other than kNotChosen. A CPU calls a kernel that says
/// `kCheap` twice, instead of storing all its values.
template <Kernel K>
void select(Index count, const K& kernel, Buffer<LocalIndex>& chosen) {
  if constexpr (!kOffloads && requires { requires K::kCheap; }) {
    const Index chunks = divide_up(count, ChooseInChunk<K, false>::kChunk);
    const Scratch<LocalIndex> offsets(chunks + 1);
    launch(chunks + 1, ChooseInChunk<K, false>{kernel, count, offsets.view(), {}});
    chosen.reset(exclusive_scan(offsets.view()));
    launch(chunks, ChooseInChunk<K, true>{kernel, count, offsets.view(), chosen.view()});
  } else {
    const Scratch<LocalIndex> values(count);
    launch(count, Choose<K>{kernel, values.view()});
    compact(values.view(), chosen);
  }
}

/// Like `select`, for a caller that knows how many there are, which spares warps a wait. The other
/// back ends check that number.
template <Kernel K>
void select(Index count, const K& kernel, Index expected, Buffer<LocalIndex>& chosen) {
  if constexpr (!kWarps) {
    select(count, kernel, chosen);
    if (chosen.size() != expected)
      throw RunError("kernel '{}' chose {} items, not {}", K::kName, chosen.size(), expected);
  } else if (expected == count || expected == 0) {
    chosen.reset(expected);
    launch(expected, Choose<K>{kernel, chosen.view()});
  } else {
    const Scratch<LocalIndex> values(count);
    const Scratch<LocalIndex> found(1);
    launch(count, Choose<K>{kernel, values.view()});
    compact_in_place(values.view(), found.view());
    keep_first(values.view(), expected, chosen);
  }
}

/// A `select` whose count comes to the host with the next `Pending` value that it waits for. Only
/// where kWarps holds.
class PendingSelect {
 public:
  template <Kernel K>
  PendingSelect(Index count, const K& kernel) : values_(count) {
    launch(count, Choose<K>{kernel, values_.view()});
    count_ = Pending<LocalIndex>::from(
        [&](View<LocalIndex> found) { compact_in_place(values_.view(), found); });
  }

  void finish(Buffer<LocalIndex>& chosen) { keep_first(values_.view(), count_.get(), chosen); }

 private:
  Buffer<LocalIndex> values_;
  Pending<LocalIndex> count_;
};

}  // namespace parallax::exec
