#pragma once

#include "engine/exec/source_list.hpp"
#include "engine/physics/gravity/opening.hpp"
#include "engine/physics/gravity/pair_force.hpp"

namespace parallax::gravity {

/// The visitor of a sweep that lists a group's sources.
template <bool kMoving, bool kExpands, class Lists>
struct ListBuilder {
  OpeningTest<kMoving, kExpands> test;
  exec::Floats support, inverse_support;  ///< By the source's type.
  Lists& lists;
  float widest2;  ///< The square of the widest support.

  static constexpr bool kTakesSixteen = true;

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
    const std::uint32_t near =
        verdict.accepted & (exec::bits(verdict.distance2 < test.softened2) |
                            (kExpands ? exec::bits(verdict.order > 0) : test.extended(verdict)));
    lists.far.append(verdict.accepted & exec::bits(verdict.distance2 < test.cut2) & ~near, places.x,
                     places.y, places.z, verdict.mass);
    if (near != 0 || !exec::kOffloads) {
      append_near(near, places, verdict.mass,
                  exec::constant<typename At::Real>(1 / test.block_support),
                  kExpands ? verdict.order : verdict.spread2,
                  at.numbers_from(static_cast<LocalIndex>(index * tree::kOctants)));
    }
    return verdict.opened;
  }

  template <class At>
  PARALLAX_KERNEL void window(At at, LocalIndex first, std::uint32_t lanes, const Vec3i& origin) {
    using Real = typename At::Real;
    const tree::TreeView& tree = test.tree;
    const Vec3<Real> places = tree.particles<kMoving>(first, origin, at);
    const Real distance2 = test.group.box.distance2(places);
    std::uint32_t softened = lanes & exec::bits(distance2 < widest2);
    const std::uint32_t within = lanes & exec::bits(distance2 < test.cut2);
    if (exec::kOffloads && (softened | within) == 0) return;
    const Real mass = at.load(tree.mass.window(first));
    if (softened != 0) {
      const std::uint8_t* const types = tree.type.window(first);
      const Real length = exec::larger(at.look_up(support, types),
                                       exec::constant<Real>(test.group.largest_support));
      softened &= exec::bits(distance2 < length * length);
      append_near(softened, places, mass, at.look_up(inverse_support, types), Real{}, Real{});
    }
    lists.far.append(within & ~softened, places.x, places.y, places.z, mass);
  }

  /// `shape` is the order of a multipole, or else the squared spread.
  template <class Real, class Numbers>
  PARALLAX_KERNEL void append_near(std::uint32_t lanes, const Vec3<Real>& places, Real mass,
                                   Real inverse, Real shape, Numbers nodes) {
    if constexpr (kExpands) {
      lists.near.append(lanes, places.x, places.y, places.z, mass, inverse, shape, nodes);
    } else {
      lists.near.append(lanes, places.x, places.y, places.z, mass, inverse, shape);
    }
  }
};

}  // namespace parallax::gravity
