#include "engine/exec/prefetch.hpp"
#include "engine/exec/scan.hpp"
#include "engine/tree/tree.hpp"

// The tree's shape, from the sorted keys, one level at a time.
namespace parallax::tree {
namespace {

PARALLAX_KERNEL bool divides(exec::View<const Key> keys, LocalIndex first, LocalIndex end) {
  return end - first > kLeafSize && keys[first] != keys[end - 1];
}

PARALLAX_KERNEL void start_block(Block& block, LocalIndex parent, LocalIndex first, LocalIndex end,
                                 LocalIndex patch) {
  block.parent = parent;
  block.first[0] = first;
  block.first[kOctants] = end;
  block.patch[0] = patch;
}

struct StartRoot {
  static constexpr const char* kName = "start root";
  exec::View<Block> blocks;
  LocalIndex particles;
  PARALLAX_KERNEL void operator()(Index /*item*/) const {
    start_block(blocks[0], kNone, 0, particles, kNone);
  }
};

/// Divides each block of a level at the first digit where its keys differ, which skips the cells
/// that would have one child.
struct DivideBlocks {
  static constexpr const char* kName = "divide blocks";
  static constexpr Index kWork = 64;
  exec::View<const Key> keys;
  exec::View<Block> level;
  exec::View<LocalIndex> divided_children;

  PARALLAX_KERNEL void operator()(Index item) const {
    const Block& later = level[exec::min(item + 3, level.size() - 1)];
    if (!exec::kOffloads) exec::prefetch(keys, later.first[0], later.first[kOctants]);
    Block& block = level[item];
    const LocalIndex end = block.first[kOctants];
    const Key differing =
        end > 0 ? keys[block.first[0]] ^ keys[end - 1] : 0;  // A rank may be empty.
    const int shift = exec::highest_bit(differing | 1) / 3 * 3;
    find_octants(block, shift);

    LocalIndex divided = 0;
    for (int k = 0; k < kOctants; ++k) {
      block.children[k] = divides(keys, block.first[k], block.first[k + 1]) ? divided++ : kNone;
    }
    divided_children[item] = divided;
    assign_patches(block);
  }

  /// For each octant, the first particle whose digit is at least that. The seven bisections share a
  /// loop, so that their loads overlap.
  PARALLAX_KERNEL void find_octants(Block& block, int shift) const {
    LocalIndex first[kOctants];
    PARALLAX_UNROLL
    for (LocalIndex& each : first) each = block.first[0];
    for (LocalIndex count = block.first[kOctants] - first[0]; count > 0;) {
      const LocalIndex step = exec::max(count / 2, 1);
      PARALLAX_UNROLL
      for (int k = 1; k < kOctants; ++k)
        first[k] +=
            step * static_cast<int>(static_cast<int>(keys[first[k] + step - 1] >> shift & 7) < k);
      count -= step;
    }
    PARALLAX_UNROLL
    for (int k = 1; k < kOctants; ++k) block.first[k] = first[k];
  }

  PARALLAX_KERNEL static void assign_patches(Block& block) {
    const LocalIndex inherited = block.patch[0];
    LocalIndex start = block.first[0];
    for (int k = 0; k < kOctants; ++k) {
      if (block.first[k + 1] - start > kPatchSize) start = block.first[k];
      const bool above = block.first[k + 1] - start > kPatchSize && block.children[k] != kNone;
      block.patch[k] = inherited != kNone ? inherited : above ? kNone : start;
    }
  }
};

struct StartChildren {
  static constexpr const char* kName = "start children";
  static constexpr Index kWork = 16;
  exec::View<Block> blocks;
  LocalIndex level_start;
  LocalIndex next_level_start;
  exec::View<const LocalIndex> offsets;

  PARALLAX_KERNEL void operator()(Index item) const {
    const auto index = static_cast<LocalIndex>(level_start + item);
    Block& block = blocks[index];
    for (int k = 0; k < kOctants; ++k) {
      if (block.children[k] == kNone) continue;
      block.children[k] += next_level_start + offsets[item];
      start_block(blocks[block.children[k]], index * kOctants + k, block.first[k],
                  block.first[k + 1], block.patch[k]);
    }
  }
};

}  // namespace

void Tree::link(exec::View<const Key> sorted_keys) {
  blocks_.reset(1);
  exec::launch(1, StartRoot{blocks_.view(), static_cast<LocalIndex>(sorted_keys.size())});
  level_starts_ = {0};
  while (level_starts_.back() < blocks_.size()) {
    const LocalIndex start = level_starts_.back();
    const auto end = static_cast<LocalIndex>(blocks_.size());
    const exec::Scratch<LocalIndex> offsets(end - start);
    exec::launch(end - start, DivideBlocks{sorted_keys, blocks_.view().part(start, end - start),
                                           offsets.view()});
    blocks_.resize(end + exec::exclusive_scan(offsets.view()));
    exec::launch(end - start, StartChildren{blocks_.view(), start, end, offsets.view()});
    level_starts_.push_back(end);
  }
}

}  // namespace parallax::tree
