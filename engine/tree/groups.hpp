#pragma once

#include "engine/exec/pending.hpp"
#include "engine/exec/team.hpp"
#include "engine/particles/particles.hpp"
#include "engine/tree/tree.hpp"

namespace parallax::tree {

/// Compact runs of at most exec::kGroupSize active particles, which share a walk and its lists.
struct GroupsView {
  Selection active;
  exec::View<const LocalIndex> starts;
  exec::View<const LocalIndex> number{};  ///< If only the device knows how many `starts` count.

  [[nodiscard]] PARALLAX_KERNEL exec::Count count() const { return {starts.size(), number}; }

  /// On the host, only of groups that have been counted.
  [[nodiscard]] PARALLAX_KERNEL Index size() const { return count().get(); }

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

  /// Likewise, but a GPU is not waited for, so only the drivers of `exec` know their number.
  GroupsView form_uncounted(const Tree& tree, const TreeView& view, Selection active, float widest);

 private:
  exec::Buffer<LocalIndex> starts_, number_;
};

/// A group's bounding box, in frame lengths.
struct GroupBox {
  Vec3i centre;
  Vec3f half;

  /// The squared distances to points, or boxes, given from `centre`.
  template <class Real>
  [[nodiscard]] PARALLAX_KERNEL Real distance2(const Vec3<Real>& points) const {
    return norm2(max(abs(points) - broadcast<Real>(half), Vec3<Real>{}));
  }
  template <class Real>
  [[nodiscard]] PARALLAX_KERNEL Real distance2(const Vec3<Real>& low,
                                               const Vec3<Real>& high) const {
    return norm2(max(larger(low, Vec3<Real>{} - high) - broadcast<Real>(half), Vec3<Real>{}));
  }
};

template <bool kMoving, class Team>
PARALLAX_KERNEL GroupBox bound_group(Team team, const TreeView& tree, const GroupsView& groups,
                                     Index group, float travel) {
  const Vec3i origin = tree.narrow(groups.particle(group, 0));
  Vec3f low = splat(exec::kLargestFloat);
  Vec3f high = splat(-exec::kLargestFloat);
  for (int member = team.rank(); member < groups.members(group); member += Team::kSize) {
    const Vec3f place = tree.particle<kMoving>(groups.particle(group, member), origin);
    low = min(low, place);
    high = max(high, place);
  }
  low = team.min(low);
  high = team.max(high);
  // The margin covers rounding, so that a node of the group's own members never seems outside.
  const float margin = 4 * kNarrowQuantum + 1e-5F * (largest(high - low) + travel);
  return {shifted(origin, (low + high) * 0.5F), (high - low) * 0.5F + splat(margin)};
}

}  // namespace parallax::tree
