#include "engine/exec/scan.hpp"

#include "engine/exec/pack.hpp"

namespace parallax::exec {
namespace {

constexpr Index kScanChunk = kOffloads ? 32 : 512;

struct ScanChunks {
  static constexpr const char* kName = "scan chunks";
  static constexpr Index kWork = kScanChunk;
  View<LocalIndex> values;
  View<LocalIndex> totals;

  PARALLAX_KERNEL void operator()(Index chunk) const {
    const Index end = min((chunk + 1) * kScanChunk, values.size());
    LocalIndex sum = 0;
    for (Index i = chunk * kScanChunk; i < end; ++i) {
      const LocalIndex value = values[i];
      values[i] = sum;
      sum += value;
    }
    totals[chunk] = sum;
  }
};

struct AddChunkOffsets {
  static constexpr const char* kName = "add chunk offsets";
  View<LocalIndex> values;
  View<const LocalIndex> offsets;
  PARALLAX_KERNEL void operator()(Index i) const { values[i] += offsets[i / kScanChunk]; }
};

/// Moves each chunk's chosen values to its start.
struct CompactChunks {
  static constexpr const char* kName = "compact chunks";
  static constexpr Index kWork = kScanChunk;
  View<LocalIndex> values;
  View<LocalIndex> counts;

  PARALLAX_KERNEL void operator()(Index chunk) const {
    const Index first = chunk * kScanChunk;
    const Index end = min(first + kScanChunk, values.size());
    Index next = first;
    Index i = first;
    for (; i + kLanes <= end; i += kLanes) {
      const auto window = load<Ints>(values.window(i));
      const std::uint32_t chosen = bits(window >= 0);
      pack(window, chosen, values.window(next));
      next += count_bits(chosen);
    }
    for (; i < end; ++i) {
      if (values[i] >= 0) values[next++] = values[i];
    }
    counts[chunk] = static_cast<LocalIndex>(next - first);
  }
};

struct JoinChunks {
  static constexpr const char* kName = "join chunks";
  static constexpr Index kWork = kScanChunk / 8;
  View<const LocalIndex> values, offsets;
  View<LocalIndex> chosen;

  PARALLAX_KERNEL void operator()(Index chunk) const {
    const Index first = offsets[chunk];
    const Index end = chunk + 1 < offsets.size() ? offsets[chunk + 1] : chosen.size();
    for (Index i = first; i < end; ++i) chosen[i] = values[chunk * kScanChunk + i - first];
  }
};

}  // namespace

void compact(View<LocalIndex> values, Buffer<LocalIndex>& chosen) {
  const Index chunks = divide_up(values.size(), kScanChunk);
  const Scratch<LocalIndex> offsets(chunks);
  launch(chunks, CompactChunks{values, offsets.view()});
  chosen.reset(exclusive_scan(offsets.view()));
  launch(chunks, JoinChunks{values, offsets.view(), chosen.view()});
}

LocalIndex exclusive_scan(View<LocalIndex> values) {
  if (values.size() == 0) return 0;
  const Index chunks = divide_up(values.size(), kScanChunk);
  const Scratch<LocalIndex> totals(chunks);
  launch(chunks, ScanChunks{values, totals.view()});
  if (chunks == 1) return download(totals.view())[0];
  const LocalIndex total = exclusive_scan(totals.view());
  launch(values.size(), AddChunkOffsets{values, totals.view()});
  return total;
}

void start_scan(View<LocalIndex> values) { exclusive_scan(values); }

}  // namespace parallax::exec
