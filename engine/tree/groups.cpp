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

/// Finds, cuts and marks the patches in one kernel. Each warp looks at 32 active particles, and
/// cuts the patches that start among them where `CutPatch` would.
struct CutPatchesAsWarp {
  static constexpr const char* kName = "cut patches";
  FindPatchStarts patch_start;
  TreeView tree;
  float widest;
  exec::View<LocalIndex> group_starts;

  /// The end of the active particles counts as the start of a patch.
  [[nodiscard]] PARALLAX_KERNEL bool starts_patch(Index j) const {
    return j >= group_starts.size() || patch_start(j) != exec::kNotChosen;
  }

  PARALLAX_KERNEL void operator()(Index item) const {
    const Index first = item * exec::kWarpSize;
    const Index j = first + exec::warp::lane();
    for (std::uint32_t rest = exec::warp::ballot(j < group_starts.size() && starts_patch(j));
         rest != 0; rest &= rest - 1)
      cut(first + exec::lowest_bit(rest));
  }

  PARALLAX_KERNEL void cut(Index first) const {
    namespace warp = exec::warp;
    const Selection& active = patch_start.active;
    const Vec3i origin = tree.narrow(active[first]);
    do {
      const Index j = first + warp::lane();
      Vec3f low = tree.particle<false>(active[exec::min(j, active.count - 1)], origin);
      Vec3f high = low;
      PARALLAX_UNROLL
      for (int stride = 1; stride < exec::kWarpSize; stride *= 2) {
        const int below = exec::max(warp::lane() - stride, 0);
        low = smaller(low, warp::shuffle(low, below));
        high = larger(high, warp::shuffle(high, below));
      }
      const std::uint32_t cuts =
          warp::ballot(j > first && (starts_patch(j) || largest(high - low) > widest));
      const int members = cuts == 0 ? exec::kGroupSize : exec::lowest_bit(cuts);
      if (warp::lane() < members)
        group_starts[j] = j == first ? static_cast<LocalIndex>(j) : exec::kNotChosen;
      first += members;
    } while (!starts_patch(first));
  }
};

}  // namespace

GroupsView Groups::form(const Tree& tree, const TreeView& view, Selection active, float widest) {
  const GroupsView groups = form_uncounted(tree, view, active, widest);
  if (groups.number.size() == 0) return groups;
  return {active, groups.starts.part(0, exec::download(groups.number)[0])};
}

GroupsView Groups::form_uncounted(const Tree& tree, const TreeView& view, Selection active,
                                  float widest) {
  if (active.count == 0) return {active, {}};
  const FindPatchStarts patch_start{view.blocks, tree.leaf_of(), active};
  if constexpr (exec::kWarps) {
    starts_.reset(active.count);
    number_.reset(1);
    exec::launch_teams(exec::divide_up(active.count, exec::kWarpSize),
                       CutPatchesAsWarp{patch_start, view, widest, starts_.view()});
    exec::compact_in_place(starts_.view(), number_.view());
    return {active, starts_.view(), number_.view()};
  }
  exec::select(active.count, patch_start, starts_);
  const exec::Scratch<std::uint8_t> starts_group(active.count);
  exec::launch(starts_.size(),
               CutPatch{view, {active, starts_.view()}, widest, starts_group.view()});
  exec::select(active.count, FindGroupStarts{starts_group.view()}, starts_);
  return {active, starts_.view()};
}

}  // namespace parallax::tree
