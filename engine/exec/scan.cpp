#include "engine/exec/scan.hpp"

namespace parallax::exec {
namespace {

using detail::kScanChunk;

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

}  // namespace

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

}  // namespace parallax::exec
