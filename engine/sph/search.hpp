#pragma once

#include "engine/exec/neighbours.hpp"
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

  /// A bit for each of eight distances that is within the radius, or within its own `reach`.
  [[nodiscard]] PARALLAX_KERNEL std::uint32_t within(exec::Floats distance2,
                                                     exec::Floats reach) const {
    reach = exec::max(reach, exec::broadcast(radius));
    return exec::bits(distance2 <= 1.00002F * reach * reach);
  }

  /// Likewise for the nodes of a block that hold particles.
  template <bool kMoving>
  [[nodiscard]] PARALLAX_KERNEL std::uint32_t nodes_within(const tree::TreeView& tree, Index index,
                                                           const Vec3i& origin,
                                                           exec::Floats reach) const {
    const tree::Extents nodes = tree.nodes<kMoving>(index, origin);
    const LocalIndex* first = tree.blocks[index].first;
    return exec::bits(exec::load<exec::Ints>(first) < exec::load<exec::Ints>(first + 1)) &
           within(box.distance2(nodes.centre + nodes.low, nodes.centre + nodes.high), reach);
  }
};

/// The eight values of a block's nodes.
PARALLAX_KERNEL exec::Floats of_block(exec::View<const float> by_node, Index index) {
  return exec::load<exec::Floats>(by_node.window(index * tree::kOctants));
}

/// Finds the candidates for the neighbours of groups in a `Neighbourhood`.
struct Search {
  tree::TreeView tree;
  tree::Images images;
  tree::GroupsView groups;
  exec::View<const float> support;       ///< By slot, in quanta.
  exec::View<const float> node_support;  ///< The greatest; for mutual searches.

  [[nodiscard]] PARALLAX_KERNEL int members(Index group) const { return groups.members(group); }

  [[nodiscard]] PARALLAX_KERNEL exec::Candidate member(Index group, int k) const {
    const LocalIndex slot = groups.particle(group, k);
    return {tree.narrow(slot), slot};
  }

  [[nodiscard]] PARALLAX_KERNEL float radius(LocalIndex slot) const { return support[slot]; }

  [[nodiscard]] PARALLAX_KERNEL Surroundings surroundings(Index group) const {
    float widest = 0;
    for (int k = 0; k < members(group); ++k)
      widest = exec::max(widest, support[groups.particle(group, k)]);
    return Surroundings::of(tree::bound_group<false>(tree, groups, group, 0),
                            widest * kNarrowQuantum);
  }

  /// How far the kernel of any particle reaches, in frame units.
  [[nodiscard]] PARALLAX_KERNEL float widest() const {
    float greatest = 0;
    for (int k = 0; k < tree::kOctants; ++k) greatest = exec::max(greatest, node_support[k]);
    return greatest * kNarrowQuantum;
  }

  template <bool kMutual>
  PARALLAX_KERNEL void walk(Index group, exec::SourceList<exec::Candidate>& list) const {
    Lister<kMutual> lister{tree, support, node_support, surroundings(group), list};
    images.walk(tree, lister.near.box, kMutual ? widest() : lister.near.radius, lister);
    list.size = lister.list.size;
  }

  template <bool kMutual>
  struct Lister {
    tree::TreeView tree;
    exec::View<const float> support, node_support;
    Surroundings near;
    exec::SourceList<exec::Candidate> list;

    [[nodiscard]] PARALLAX_KERNEL std::uint32_t open(Index index, const Vec3i& origin) const {
      const exec::Floats reach =
          kMutual ? of_block(node_support, index) * kNarrowQuantum : exec::Floats{};
      return near.nodes_within<false>(tree, index, origin, reach);
    }

    PARALLAX_KERNEL void window(LocalIndex first, std::uint32_t lanes, const Vec3i& origin) {
      const Vec3i image = origin - near.box.centre;
      const exec::Floats reach =
          kMutual ? exec::load<exec::Floats>(support.window(first)) * kNarrowQuantum
                  : exec::Floats{};
      list.append(
          lanes & near.within(near.box.distance2(tree.particles<false>(first, origin)), reach),
          moved(tree.x.window(first), image.x), moved(tree.y.window(first), image.y),
          moved(tree.z.window(first), image.z),
          exec::Words{0, 1, 2, 3, 4, 5, 6, 7} + static_cast<unsigned>(first));
    }

    PARALLAX_KERNEL static exec::Words moved(const std::int32_t* places, std::int32_t image) {
      return exec::load<exec::Words>(places) - static_cast<std::uint32_t>(image);
    }
  };
};

}  // namespace parallax::sph
