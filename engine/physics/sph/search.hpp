#pragma once

#include "engine/exec/neighbours.hpp"
#include "engine/physics/sph/config.hpp"
#include "engine/tree/search.hpp"

namespace parallax::sph {

/// The surroundings of a group: all that its widest kernel reaches. Lengths are in frame units.
struct Surroundings {
  tree::GroupBox box;
  float radius;

  /// With margins for the rounding of the nodes' boxes and of the distances.
  PARALLAX_KERNEL static Surroundings of(const tree::GroupBox& box, float radius) {
    return {{box.centre, box.half + splat(2e-7F)}, radius};
  }

  /// A bit for each lane whose distance is within the radius, or within its own `reach`.
  template <class Real>
  [[nodiscard]] PARALLAX_KERNEL std::uint32_t within(Real distance2, Real reach) const {
    reach = exec::larger(reach, exec::constant<Real>(radius));
    return exec::bits(distance2 <= 1.00002F * reach * reach);
  }

  /// Likewise for the nodes of a block that hold particles.
  template <bool kMoving, class At = exec::EightLanes>
  [[nodiscard]] PARALLAX_KERNEL std::uint32_t nodes_within(const tree::TreeView& tree, Index index,
                                                           const Vec3i& origin,
                                                           typename At::Real reach,
                                                           At at = {}) const {
    const auto nodes = tree.nodes<kMoving>(index, origin, at);
    const LocalIndex* first = tree.blocks[index].first;
    return exec::bits(at.load(first) < at.load(first + 1)) &
           within(box.distance2(nodes.centre + nodes.low, nodes.centre + nodes.high), reach);
  }
};

/// The values of a block's nodes.
template <class At = exec::EightLanes>
PARALLAX_KERNEL typename At::Real of_block(exec::View<const float> by_node, Index index,
                                           At at = {}) {
  return at.load(by_node.window(index * tree::kOctants));
}

/// Warps and tiles need another particle in each lane, and get this much of it in one load.
struct alignas(16) PointMass {
  Vec3i at;
  float mass;
};
inline constexpr bool kHasPoints = exec::kWarps || !exec::kOffloads;

/// Finds the candidates for the neighbours of groups in a `Neighbourhood`.
struct Search {
  tree::TreeView tree;
  tree::Images images;
  tree::GroupsView groups;
  exec::View<const float> support;       ///< By slot, in quanta.
  exec::View<const float> node_support;  ///< The greatest; for mutual searches.
  exec::View<const PointMass> points;    ///< By slot, where kHasPoints holds.
  int breadth;  ///< Of its sweeps. In exact mode 0, so that lists of any reach have one order.
  KernelShape shape;

  using Room = tree::SweepRoom;

  /// The default kernel has code of its own, in which the shape is a constant.
  [[nodiscard]] PARALLAX_KERNEL bool is_usual() const { return shape == kDefaultKernel; }
  PARALLAX_KERNEL void assume_usual() { shape = kDefaultKernel; }

  /// A CPU compiles separate code for the default and the cubic kernel. This calls work(assume),
  /// where assume(search) makes such a shape a constant.
  template <class Work>
  void specialise(const Work& work) const {
    if (is_usual()) return work([](Search& search) { search.assume_usual(); });
    if (shape == KernelShape::kCubic)
      return work([](Search& search) { search.shape = KernelShape::kCubic; });
    work([](Search& /*search*/) {});
  }

  /// The members of all groups, one after the other.
  [[nodiscard]] Index targets() const { return groups.active.count; }
  [[nodiscard]] PARALLAX_KERNEL exec::Candidate target(Index j) const {
    return {place(groups.active[j]), groups.active[j]};
  }

  [[nodiscard]] PARALLAX_KERNEL int members(Index group) const { return groups.members(group); }
  [[nodiscard]] PARALLAX_KERNEL exec::Candidate member(Index group, int k) const {
    return target(groups.starts[group] + k);
  }

  [[nodiscard]] PARALLAX_KERNEL Vec3i place(LocalIndex slot) const {
    if constexpr (!kHasPoints) return tree.narrow(slot);
    const PointMass whole = points[slot];
    return whole.at;
  }
  [[nodiscard]] PARALLAX_KERNEL float mass(LocalIndex slot) const {
    if constexpr (!exec::kWarps) return tree.mass[slot];
    const PointMass whole = points[slot];
    return whole.mass;
  }
  [[nodiscard]] PARALLAX_KERNEL float radius(LocalIndex slot) const { return support[slot]; }

  template <class Team>
  [[nodiscard]] PARALLAX_KERNEL Surroundings surroundings(Team team, Index group) const {
    float widest = 0;
    for (int k = team.rank(); k < members(group); k += Team::kSize)
      widest = exec::max(widest, support[groups.particle(group, k)]);
    return Surroundings::of(tree::bound_group<false>(team, tree, groups, group, 0),
                            team.max(widest) * kNarrowQuantum);
  }

  /// How far the kernel of any particle reaches, in frame units.
  [[nodiscard]] PARALLAX_KERNEL float widest() const {
    float greatest = 0;
    for (int k = 0; k < tree::kOctants; ++k) greatest = exec::larger(greatest, node_support[k]);
    return greatest * kNarrowQuantum;
  }

  template <bool kMutual, class List>
  PARALLAX_KERNEL void walk(Index group, List& list) const {
    Lister<kMutual, List> lister{tree, support, node_support,
                                 surroundings(typename List::Team{}, group), list};
    images.sweep(tree, lister.near.box, kMutual ? widest() : lister.near.radius, lister, list,
                 breadth);
  }

  template <bool kMutual, class List>
  struct Lister {
    tree::TreeView tree;
    exec::View<const float> support, node_support;
    Surroundings near;
    List& list;

    template <class At>
    [[nodiscard]] PARALLAX_KERNEL std::uint32_t open(At at, Index index,
                                                     const Vec3i& origin) const {
      typename At::Real reach{};
      if constexpr (kMutual) reach = of_block(node_support, index, at) * kNarrowQuantum;
      return near.nodes_within<false>(tree, index, origin, reach, at);
    }

    template <class At>
    PARALLAX_KERNEL void window(At at, LocalIndex first, std::uint32_t lanes, const Vec3i& origin) {
      const Vec3i image = origin - near.box.centre;
      typename At::Real reach{};
      if constexpr (kMutual) reach = at.load(support.window(first)) * kNarrowQuantum;
      list.candidates.append(
          lanes & near.within(near.box.distance2(tree.particles<false>(first, origin, at)), reach),
          at.less(tree.x.window(first), image.x), at.less(tree.y.window(first), image.y),
          at.less(tree.z.window(first), image.z), at.numbers_from(first));
    }
  };
};

}  // namespace parallax::sph
