#include "engine/exec/sort.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "engine/exec/math.hpp"

// A merge sort whose passes are split by merge path (Green, McColl & Bader 2012). It needs no
// shared memory or atomics, and keys that were sorted a step ago make its branches predictable.
namespace parallax::exec {
namespace {

constexpr Index kTile = kOffloads ? 8 : 32;
constexpr Index kLongestSegment = kOffloads ? 16 : 256;
constexpr Index kLongestPart = kOffloads ? kTile : 16384;

struct Records {
  View<std::uint64_t> keys;
  View<LocalIndex> origins;
};

struct SortTiles {
  View<const std::uint64_t> keys;
  Records to;

  PARALLAX_KERNEL void operator()(Index tile) const {
    const Index first = tile * kTile;
    const Index end = min(first + kTile, keys.size());
    for (Index i = first; i < end; ++i) {
      const std::uint64_t key = keys[i];
      Index slot = i;
      for (; slot > first && to.keys[slot - 1] > key; --slot) {
        to.keys[slot] = to.keys[slot - 1];
        to.origins[slot] = to.origins[slot - 1];
      }
      to.keys[slot] = key;
      to.origins[slot] = static_cast<LocalIndex>(i);
    }
  }
};

/// Writes one segment of the merge of two neighbouring sorted runs.
struct MergeRuns {
  static constexpr const char* kName = "merge runs";
  static constexpr Index kWork = 2 * kTile;
  Records from;
  Records to;
  Index run;
  Index segment;

  PARALLAX_KERNEL void operator()(Index item) const {
    Index out = item * segment;
    const Index out_end = min(out + segment, from.keys.size());
    const Index begin = out & ~(2 * run - 1);
    const Index middle = min(begin + run, from.keys.size());
    const Index end = min(middle + run, from.keys.size());

    Index left = max(begin, out - (end - middle));
    for (Index high = min(out, middle); left < high;) {
      const Index probe = (left + high) / 2;
      if (from.keys[probe] <= from.keys[middle + out - probe - 1]) {
        left = probe + 1;
      } else {
        high = probe;
      }
    }
    Index right = middle + out - left;

    // Keys that are nearly in order mostly come in whole segments from one side.
    const Index last = out_end - out - 1;
    if (!kOffloads && left < middle && right < end) {
      if (left + last < middle && from.keys[left + last] <= from.keys[right]) {
        right = end;
      } else if (right + last < end && from.keys[right + last] < from.keys[left]) {
        left = middle;
      }
    }
    for (; out < out_end && left < middle && right < end; ++out) {
      if (from.keys[left] <= from.keys[right]) {
        move(left++, out);
      } else {
        move(right++, out);
      }
    }
    const Index rest = left < middle ? left : right;
    PARALLAX_LANES
    for (Index k = 0; k < out_end - out; ++k) move(rest + k, out + k);
  }

  PARALLAX_KERNEL void move(Index source, Index out) const {
    to.keys[out] = from.keys[source];
    to.origins[out] = from.origins[source];
  }
};

/// The first passes over one part of the keys, while a CPU has it in cache.
struct SortParts {
  static constexpr const char* kName = "sort parts";
  static constexpr Index kWork = 4 * kTile;
  SortTiles tiles;
  Records other;
  Index part;

  PARALLAX_KERNEL void operator()(Index item) const {
    const Index first = item * part;
    const Index end = min(first + part, tiles.keys.size());
    for (Index i = first; i < end; i += kTile) tiles(i / kTile);
    MergeRuns merge{tiles.to, other, kTile, 0};
    for (; merge.run < part; merge = {merge.to, merge.from, 2 * merge.run, 0}) {
      merge.segment = min(2 * merge.run, kLongestSegment);
      for (Index i = first; i < end; i += merge.segment) merge(i / merge.segment);
    }
  }
};

}  // namespace

void sort_keys(View<std::uint64_t> keys, View<LocalIndex> order) {
  const Index count = keys.size();
  const Scratch<std::uint64_t> spare_keys(count);
  const Scratch<LocalIndex> spare_origins(count);
  Records from{keys, order};
  Records to{spare_keys.view(), spare_origins.view()};
  // Start on the side that makes the last pass end in the caller's arrays.
  for (Index run = kTile; run < count; run *= 2) std::swap(from, to);
  const Index part = std::clamp<Index>(std::bit_floor(static_cast<std::uint64_t>(count) / 64),
                                       kTile, kLongestPart);
  launch(divide_up(count, part), SortParts{{keys, from}, to, part});
  for (Index run = kTile; run < part; run *= 2) std::swap(from, to);
  for (Index run = part; run < count; run *= 2) {
    const Index segment = min(2 * run, kLongestSegment);
    launch(divide_up(count, segment), MergeRuns{from, to, run, segment});
    std::swap(from, to);
  }
}

}  // namespace parallax::exec
