#pragma once

#include "engine/exec/source_list.hpp"
#include "engine/gravity/opening.hpp"
#include "engine/gravity/pair_force.hpp"

namespace parallax::gravity {

/// The visitor of a sweep that lists a group's sources.
template <bool kMoving>
struct ListBuilder {
  OpeningTest<kMoving> test;
  exec::SourceList<FarSource> far;
  exec::SourceList<NearSource> near;

  // By the source's type: the squared distance within which it may need softening, and its own
  // inverse support.
  exec::Floats softened2{}, inverse_support{};

  PARALLAX_KERNEL static ListBuilder of(const OpeningTest<kMoving>& test,
                                        const exec::SourceList<FarSource>& far,
                                        const exec::SourceList<NearSource>& near) {
    exec::Floats support{};
    PARALLAX_UNROLL
    for (int type = 0; type < kParticleTypes; ++type) support[type] = test.support.lengths[type];
    const exec::Floats softened = exec::max(support, exec::broadcast(test.group.largest_support));
    return {test, far, near, softened * softened, 1 / support};
  }

  PARALLAX_KERNEL std::uint32_t open(Index index, const Vec3i& origin) {
    const auto verdict = test.judge(index, origin);
    const Vec3s& places = verdict.centre;
    const std::uint32_t softened =
        verdict.accepted & exec::bits(verdict.distance2 < test.softened2);
    far.append(verdict.accepted & exec::bits(verdict.distance2 < test.cut2) & ~softened, places.x,
               places.y, places.z, verdict.mass);
    if (softened != 0)
      near.append(softened, places.x, places.y, places.z, verdict.mass,
                  exec::broadcast(1 / test.block_support));
    return verdict.opened;
  }

  PARALLAX_KERNEL void window(LocalIndex first, std::uint32_t lanes, const Vec3i& origin) {
    const tree::TreeView& tree = test.tree;
    const Vec3s places = tree.particles<kMoving>(first, origin);
    const auto mass = exec::load<exec::Floats>(tree.mass.window(first));
    const exec::Floats distance2 = test.group.box.distance2(places);
    const std::uint8_t* const types = tree.type.window(first);
    const std::uint32_t softened = lanes & exec::bits(distance2 < exec::look_up(softened2, types));
    far.append(lanes & exec::bits(distance2 < test.cut2) & ~softened, places.x, places.y, places.z,
               mass);
    if (!exec::kOffloads || softened != 0)
      near.append(softened, places.x, places.y, places.z, mass,
                  exec::look_up(inverse_support, types));
  }
};

}  // namespace parallax::gravity
