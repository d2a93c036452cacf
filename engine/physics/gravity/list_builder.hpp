#pragma once

#include "engine/exec/source_list.hpp"
#include "engine/physics/gravity/opening.hpp"
#include "engine/physics/gravity/pair_force.hpp"

namespace parallax::gravity {

/// The visitor of a sweep that lists a group's sources.
template <bool kMoving, class Lists>
struct ListBuilder {
  OpeningTest<kMoving> test;
  exec::Floats support, inverse_support;  ///< By the source's type.
  Lists& lists;

  PARALLAX_KERNEL static exec::Floats table_of(const Softening& softening) {
    exec::Floats table{};
    PARALLAX_UNROLL
    for (int type = 0; type < kParticleTypes; ++type) table[type] = softening.lengths[type];
    return table;
  }

  template <class At>
  PARALLAX_KERNEL std::uint32_t open(At at, Index index, const Vec3i& origin) {
    const auto verdict = test.judge(at, index, origin);
    const auto& places = verdict.centre;
    const std::uint32_t softened =
        verdict.accepted & exec::bits(verdict.distance2 < test.softened2);
    lists.far.append(verdict.accepted & exec::bits(verdict.distance2 < test.cut2) & ~softened,
                     places.x, places.y, places.z, verdict.mass);
    if (softened != 0)
      lists.near.append(softened, places.x, places.y, places.z, verdict.mass,
                        exec::constant<typename At::Real>(1 / test.block_support));
    return verdict.opened;
  }

  template <class At>
  PARALLAX_KERNEL void window(At at, LocalIndex first, std::uint32_t lanes, const Vec3i& origin) {
    using Real = typename At::Real;
    const tree::TreeView& tree = test.tree;
    const Vec3<Real> places = tree.particles<kMoving>(first, origin, at);
    const Real mass = at.load(tree.mass.window(first));
    const Real distance2 = test.group.box.distance2(places);
    const std::uint8_t* const types = tree.type.window(first);
    const Real length =
        exec::larger(at.look_up(support, types), exec::constant<Real>(test.group.largest_support));
    const std::uint32_t softened = lanes & exec::bits(distance2 < length * length);
    const Real inverse = at.look_up(inverse_support, types);
    lists.far.append(lanes & exec::bits(distance2 < test.cut2) & ~softened, places.x, places.y,
                     places.z, mass);
    if (!exec::kOffloads || softened != 0)
      lists.near.append(softened, places.x, places.y, places.z, mass, inverse);
  }
};

}  // namespace parallax::gravity
