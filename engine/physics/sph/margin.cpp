#include "engine/physics/sph/margin.hpp"

namespace parallax::sph {
namespace {

struct WidenSupport {
  static constexpr const char* kName = "widen supports";
  exec::View<const float> support;
  exec::View<float> reach;

  PARALLAX_KERNEL float operator()(Index slot) const {
    return reach[slot] = Margin::kReach * support[slot];
  }
};

/// Leaves the support in place of a reach that it has outgrown, and zero in place of any other.
struct KeepOutgrown {
  static constexpr const char* kName = "find outgrown margins";
  exec::View<const float> support;
  exec::View<float> reach;

  PARALLAX_KERNEL float operator()(Index slot) const {
    return reach[slot] = support[slot] > reach[slot] ? support[slot] : 0;
  }
};

/// Finds the groups that a support reaches which has outgrown its margin, be it a member's or not.
struct FindStaleGroups {
  static constexpr const char* kName = "find stale lists";
  static constexpr Index kWork = 128;
  Search search;
  exec::View<const float> outgrown, node_outgrown;
  exec::View<std::uint8_t> stale;
  exec::View<LocalIndex> stale_targets;

  struct Finder {
    const FindStaleGroups& all;
    Surroundings near;
    bool found = false;

    template <class At>
    [[nodiscard]] PARALLAX_KERNEL std::uint32_t open(At at, Index index,
                                                     const Vec3i& origin) const {
      const auto reach = of_block(all.node_outgrown, index, at) * kNarrowQuantum;
      return exec::bits(reach > 0) &
             near.nodes_within<false>(all.search.tree, index, origin, reach, at);
    }

    template <class At>
    PARALLAX_KERNEL void window(At at, LocalIndex first, std::uint32_t lanes, const Vec3i& origin) {
      const auto reach = at.load(all.outgrown.window(first)) * kNarrowQuantum;
      const auto distance2 =
          near.box.distance2(all.search.tree.particles<false>(first, origin, at));
      found |= (lanes & exec::bits(reach > 0) & near.within(distance2, reach)) != 0;
    }
  };

  PARALLAX_KERNEL void operator()(Index group, tree::NoLists& lists) const {
    using exec::Team;
    Finder finder{*this, {search.surroundings(Team{}, group).box, 0}};
    search.images.sweep(search.tree, finder.near.box, search.widest(), finder, lists);
    const bool found = Team::max(finder.found ? 1.0F : 0.0F) > 0;
    if (Team::rank() != 0) return;
    stale[group] = found ? 1 : 0;
    if (found) exec::atomic::add(stale_targets[0], search.members(group));
  }
};

}  // namespace

void Margin::begin_sweep(exec::NeighbourDriver& driver, bool gathers, Index searching,
                         Index active) {
  if (!gathers && searching * kFew <= active) return;
  driver.forget();
  listed_ahead_ = false;
}

void Margin::keep_lists(exec::NeighbourDriver& driver, const tree::Tree& tree, const Search& search,
                        int sweeps) {
  if (!listed_ahead_) {
    driver.keep(search);
  } else if (sweeps > 1) {
    driver.keep(search, stale_groups(tree, search));
  } else {
    driver.keep_as_listed();  // The last correction of a support stays within the margin.
  }
}

Search Margin::widen(const tree::Tree& tree, const Search& search) {
  listed_ahead_ = true;
  reach_.reset(search.support.size());
  node_reach_.find(tree, WidenSupport{search.support, reach_.view()});
  Search wider = search;
  wider.support = reach_.view();
  wider.node_support = node_reach_.view();
  return wider;
}

exec::View<const std::uint8_t> Margin::stale_groups(const tree::Tree& tree, const Search& search) {
  node_reach_.find(tree, KeepOutgrown{search.support, reach_.view()});
  stale_.reset(search.groups.count().most);
  const auto stale_targets = exec::Pending<LocalIndex>::from([&](exec::View<LocalIndex> count) {
    tree::launch_sweeps(
        search.groups.count(),
        FindStaleGroups{search, reach_.view(), node_reach_.view(), stale_.view(), count});
  });
  return stale_.view().part(0, stale_targets.get() * kFew > search.targets() ? 0 : stale_.size());
}

}  // namespace parallax::sph
