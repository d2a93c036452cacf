#pragma once

#include "engine/core/particles.hpp"
#include "engine/tree/tree.hpp"

namespace parallax::tree {

/// Compact runs of at most exec::kGroupSize active particles, which share a walk and its lists.
struct GroupsView {
  Selection active;
  exec::View<const LocalIndex> starts;

  [[nodiscard]] PARALLAX_KERNEL Index size() const { return starts.size(); }

  [[nodiscard]] PARALLAX_KERNEL int members(Index group) const {
    return static_cast<int>((group + 1 < size() ? starts[group + 1] : active.count) -
                            starts[group]);
  }
  [[nodiscard]] PARALLAX_KERNEL LocalIndex particle(Index group, int member) const {
    return active[starts[group] + member];
  }
};

class Groups {
 public:
  /// No group is wider than `widest`, in frame lengths. The view lasts until the next call.
  GroupsView form(const Tree& tree, const TreeView& view, Selection active, float widest);

 private:
  exec::Buffer<LocalIndex> starts_;
};

/// A group's bounding box, in frame lengths.
struct GroupBox {
  Vec3i centre;
  Vec3f half;

  /// The squared distances to eight points, or boxes, given from `centre`.
  [[nodiscard]] PARALLAX_KERNEL exec::Floats distance2(const Vec3s& points) const {
    return norm2(max(abs(points) - broadcast(half), Vec3s{}));
  }
  [[nodiscard]] PARALLAX_KERNEL exec::Floats distance2(const Vec3s& low, const Vec3s& high) const {
    return norm2(max(max(low, Vec3s{} - high) - broadcast(half), Vec3s{}));
  }
};

template <bool kMoving>
PARALLAX_KERNEL GroupBox bound_group(const TreeView& tree, const GroupsView& groups, Index group,
                                     float travel) {
  const Vec3i origin = tree.narrow(groups.particle(group, 0));
  Vec3f low = splat(exec::kLargestFloat);
  Vec3f high = splat(-exec::kLargestFloat);
  for (int member = 0; member < groups.members(group); ++member) {
    const Vec3f place = tree.particle<kMoving>(groups.particle(group, member), origin);
    low = min(low, place);
    high = max(high, place);
  }
  // The margin covers rounding, so that a node of the group's own members never seems outside.
  const float margin = 4 * kNarrowQuantum + 1e-5F * (largest(high - low) + travel);
  return {shifted(origin, (low + high) * 0.5F), (high - low) * 0.5F + splat(margin)};
}

}  // namespace parallax::tree
