#include "engine/tree/groups.hpp"

#include "engine/exec/scan.hpp"
#include "engine/exec/source_list.hpp"

namespace parallax::tree {
namespace {

struct FindPatchStarts {
  static constexpr const char* kName = "find patch starts";
  exec::View<const Block> blocks;
  exec::View<const LocalIndex> leaf_of;
  Selection active;

  PARALLAX_KERNEL LocalIndex operator()(Index j) const {
    const auto leaf = static_cast<std::uint32_t>(leaf_of[active[j]]);
    const bool starts = j == 0 || active[j - 1] < blocks[leaf / kOctants].patch[leaf % kOctants];
    return starts ? static_cast<LocalIndex>(j) : exec::kNotChosen;
  }
};

/// Cuts the active particles of a patch into groups.
struct CutPatch {
  static constexpr const char* kName = "cut patches";
  static constexpr Index kWork = kPatchSize;
  TreeView tree;
  GroupsView patches;
  float widest;
  exec::View<std::uint8_t> starts_group;

  PARALLAX_KERNEL void operator()(Index patch) const {
    const LocalIndex first = patches.starts[patch];
    const LocalIndex end = first + patches.members(patch);
    const Vec3i origin = tree.narrow(patches.active[first]);
    Vec3f low{};
    Vec3f high{};
    int members = exec::kGroupSize;
    for (LocalIndex j = first; j < end; ++j) {
      const Vec3f place = tree.particle<false>(patches.active[j], origin);
      low = min(low, place);
      high = max(high, place);
      const bool cut = members == exec::kGroupSize || largest(high - low) > widest;
      starts_group[j] = cut ? 1 : 0;
      if (cut) {
        low = high = place;
        members = 0;
      }
      ++members;
    }
  }
};

struct FindGroupStarts {
  static constexpr const char* kName = "find group starts";
  exec::View<const std::uint8_t> starts_group;

  PARALLAX_KERNEL LocalIndex operator()(Index j) const {
    return starts_group[j] != 0 ? static_cast<LocalIndex>(j) : exec::kNotChosen;
  }
};

}  // namespace

GroupsView Groups::form(const Tree& tree, const TreeView& view, Selection active, float widest) {
  exec::select(active.count, FindPatchStarts{view.blocks, tree.leaf_of(), active}, starts_);
  const exec::Scratch<std::uint8_t> starts_group(active.count);
  exec::launch(starts_.size(),
               CutPatch{view, {active, starts_.view()}, widest, starts_group.view()});
  exec::select(active.count, FindGroupStarts{starts_group.view()}, starts_);
  return {active, starts_.view()};
}

}  // namespace parallax::tree
