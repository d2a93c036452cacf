#include <algorithm>
#include <cstddef>

#include "engine/exec/scan.hpp"
#include "engine/tree/tree.hpp"

// The tree's shape, from the sorted keys, with all levels at once. A cell is divided only if it has
// more than kLeafSize particles, so it holds a sample: a particle whose number is a multiple of
// that. Each sample makes the blocks of which it is the first, which form a chain down the tree.
// The blocks thus lie in depth-first order.
namespace parallax::tree {
namespace {

struct SortedKeys {
  exec::View<const Key> keys;

  struct Cell {
    LocalIndex first, end;
  };

  [[nodiscard]] PARALLAX_KERNEL bool divides(Cell cell) const {
    return cell.end - cell.first > kLeafSize && keys[cell.first] != keys[cell.end - 1];
  }

  /// A cell is divided at the first digit where its keys differ, which skips the cells that would
  /// have one child.
  [[nodiscard]] PARALLAX_KERNEL int dividing_shift(Cell cell) const {
    const Key differing = cell.end > 0 ? keys[cell.first] ^ keys[cell.end - 1] : 0;  // Empty rank.
    return exec::highest_bit(differing | 1) / 3 * 3;
  }

  /// Of the children of `parent`, the one whose first sample is `sample`; or an empty cell, if that
  /// is too small to be divided.
  [[nodiscard]] PARALLAX_KERNEL Cell child_around(LocalIndex sample, Cell parent) const {
    const int shift = dividing_shift(parent);
    const Key prefix = keys[sample] >> shift;
    Index first = sample;
    PARALLAX_UNROLL
    for (int step = kLeafSize / 2; step > 0; step /= 2)
      first -= step * static_cast<int>(keys[exec::max<Index>(first - step, 0)] >> shift == prefix);
    first = exec::max<Index>(first, 0);

    Index last = first;
    Index step = kLeafSize;
    for (; last + step < keys.size() && keys[last + step] >> shift == prefix; step *= 2)
      last += step;
    if (last == first) return {};
    while ((step /= 2) > 0) {
      const Index probe = exec::min(last + step, keys.size() - 1);
      last = keys[probe] >> shift == prefix ? probe : last;
    }
    return {static_cast<LocalIndex>(first), static_cast<LocalIndex>(last + 1)};
  }

  /// The largest cell that holds this sample and not the one before.
  [[nodiscard]] PARALLAX_KERNEL Cell top_of_chain(LocalIndex sample) const {
    if (sample == 0) return {0, static_cast<LocalIndex>(keys.size())};
    const Cell both{sample - kLeafSize, sample + 1};
    return divides(both) ? child_around(sample, both) : Cell{};
  }
};

/// The last item has no sample, and its count becomes the sum of all.
struct CountBlocks {
  static constexpr const char* kName = "count blocks";
  static constexpr Index kWork = 16;
  SortedKeys sorted;
  exec::View<LocalIndex> counts;

  PARALLAX_KERNEL void operator()(Index item) const {
    LocalIndex count = 0;
    if (item + 1 < counts.size()) {
      const auto sample = static_cast<LocalIndex>(item * kLeafSize);
      for (SortedKeys::Cell cell = sorted.top_of_chain(sample); sorted.divides(cell); ++count)
        cell = sorted.child_around(sample, cell);
    }
    counts[item] = item == 0 ? exec::max(count, 1) : count;  // The root is always divided.
  }
};

struct MakeBlocks {
  static constexpr const char* kName = "make blocks";
  static constexpr Index kWork = 32;
  SortedKeys sorted;
  exec::View<const LocalIndex> chain_starts;
  exec::View<Block> blocks;
  exec::View<LocalIndex> arrivals;

  PARALLAX_KERNEL void operator()(Index item) const {
    if (chain_starts[item] == chain_starts[item + 1]) return;
    if (item == 0) blocks[0].parent = kNone;
    SortedKeys::Cell cell = sorted.top_of_chain(static_cast<LocalIndex>(item * kLeafSize));
    for (LocalIndex index = chain_starts[item]; index < chain_starts[item + 1]; ++index) {
      Block& block = blocks[index];
      find_octants(block, cell);
      for (int k = 0; k < kOctants; ++k) {
        const SortedKeys::Cell child{block.first[k], block.first[k + 1]};
        block.children[k] = kNone;
        if (!sorted.divides(child)) continue;
        const Index owner = exec::divide_up(child.first, kLeafSize);
        if (owner == item) cell = child;
        block.children[k] = owner == item ? index + 1 : chain_starts[owner];
        blocks[block.children[k]].parent = index * kOctants + k;
      }
      assign_patches(block);
      // No types yet, and nothing unwritten in the padding behind them.
      __builtin_memset(reinterpret_cast<char*>(&block) + offsetof(Block, types), 0,
                       sizeof block - offsetof(Block, types));
      arrivals[index] = 0;
    }
  }

  /// For each octant, the first particle whose digit is at least that. The seven bisections share a
  /// loop, so that their loads overlap.
  PARALLAX_KERNEL void find_octants(Block& block, SortedKeys::Cell cell) const {
    const int shift = sorted.dividing_shift(cell);
    LocalIndex first[kOctants];
    PARALLAX_UNROLL
    for (LocalIndex& each : first) each = cell.first;
    for (LocalIndex count = cell.end - cell.first; count > 0;) {
      const LocalIndex step = exec::max(count / 2, 1);
      PARALLAX_UNROLL
      for (int k = 1; k < kOctants; ++k) {
        const auto digit = static_cast<int>(sorted.keys[first[k] + step - 1] >> shift & 7);
        first[k] += step * static_cast<int>(digit < k);
      }
      count -= step;
    }
    PARALLAX_UNROLL
    for (int k = 0; k < kOctants; ++k) block.first[k] = first[k];
    block.first[kOctants] = cell.end;
  }

  /// As if the block lay in no patch. The first fit hands down those of its ancestors.
  PARALLAX_KERNEL static void assign_patches(Block& block) {
    LocalIndex start = block.first[0];
    for (int k = 0; k < kOctants; ++k) {
      if (block.first[k + 1] - start > kPatchSize) start = block.first[k];
      const bool above = block.first[k + 1] - start > kPatchSize && block.children[k] != kNone;
      block.patch[k] = above ? kNone : start;
    }
  }
};

}  // namespace

void Tree::link(exec::View<const Key> sorted_keys) {
  const Index samples = std::max<Index>(exec::divide_up(sorted_keys.size(), kLeafSize), 1);
  const exec::Scratch<LocalIndex> chain_starts(samples + 1);
  exec::launch(samples + 1, CountBlocks{{sorted_keys}, chain_starts.view()});
  blocks_.reset(exec::exclusive_scan(chain_starts.view()));
  arrivals_.reset(blocks_.size());
  exec::launch(samples,
               MakeBlocks{{sorted_keys}, chain_starts.view(), blocks_.view(), arrivals_.view()});
}

}  // namespace parallax::tree
