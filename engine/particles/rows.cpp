#include "engine/particles/rows.hpp"

namespace parallax {
namespace {

/// The bits of a block's particles that lie before `end`.
PARALLAX_KERNEL std::uint32_t bits_before(Index end, Index block) {
  const Index count = end - block * RowMap::kBlock;
  return count >= RowMap::kBlock ? ~0U : count <= 0 ? 0U : (1U << count) - 1;
}

struct MarkRows {
  static constexpr const char* kName = "mark rows";
  static constexpr Index kWork = 8;
  exec::View<const std::uint8_t> type;
  TypeSet chosen;
  RowMap old;
  Index kept;
  exec::View<std::uint32_t> masks, counts;

  PARALLAX_KERNEL void operator()(Index block) const {
    const Index first = block * RowMap::kBlock;
    const auto count = static_cast<int>(exec::min<Index>(RowMap::kBlock, type.size() - first));
    std::uint32_t mask = 0;
    for (int k = 0; k < count; ++k) mask |= (chosen >> type[first + k] & 1) << k;
    const std::uint32_t as_before = bits_before(kept, block);
    if (as_before != 0) mask = (mask & ~as_before) | (old.mask(block) & as_before);
    masks[block] = mask;
    counts[block] = exec::count_bits(mask);
  }
};

struct FindSourceRows {
  static constexpr const char* kName = "find source rows";
  static constexpr Index kWork = 32;
  RowMap rows, old;
  Selection originals;
  exec::View<LocalIndex> sources;

  PARALLAX_KERNEL void operator()(Index block) const {
    const Index first = block * RowMap::kBlock;
    LocalIndex row = rows(first);
    for (std::uint32_t rest = rows.mask(block) & bits_before(originals.count, block); rest != 0;
         rest &= rest - 1) {
      const LocalIndex original = originals[first + exec::lowest_bit(rest)];
      sources[row++] = old.has(original) ? old(original) : -1;
    }
  }
};

}  // namespace

RowIndex::RowIndex(exec::View<const std::uint8_t> type, TypeSet chosen, Index rows, RowMap old,
                   Index kept)
    : particles_(type.size()), rows_(rows) {
  // An empty block at the end holds the number of all rows.
  const Index blocks = exec::divide_up(particles_, RowMap::kBlock) + 1;
  words_.reset(2 * blocks);
  const exec::View<std::uint32_t> counts = words_.view().part(blocks, blocks);
  exec::launch(blocks, MarkRows{type, chosen, old, kept, words_.view().part(0, blocks), counts});
  if (rows == kUnknown) {
    rows_ = exec::exclusive_scan(counts.as<LocalIndex>());
  } else {
    exec::start_scan(counts.as<LocalIndex>());
  }
  if (has_all()) words_ = {};
}

void RowIndex::find_sources(Selection originals, RowMap old, exec::View<LocalIndex> sources) const {
  if (rows_ == 0) return;
  exec::launch(exec::divide_up(particles_, RowMap::kBlock),
               FindSourceRows{map(), old, originals, sources});
}

}  // namespace parallax
