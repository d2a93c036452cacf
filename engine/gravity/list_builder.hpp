#pragma once

#include "engine/exec/source_list.hpp"
#include "engine/gravity/pair_force.hpp"
#include "engine/gravity/softening.hpp"
#include "engine/tree/walk.hpp"

namespace parallax::gravity {

/// A node acts as a point mass if mass * spread^2 < tolerance * d^4 and b^2 < angle2 * d^2, where d
/// and b run from its centre of mass to the group's box and to its own farthest corner.
struct Opening {
  float tolerance;
  float angle2;
};

/// The visitor of a walk that lists a group's sources.
template <bool kMoving>
struct ListBuilder {
  tree::TreeView tree;
  tree::GroupBox box;
  Opening opening;
  Softening support;       ///< Of the spline, in frame lengths.
  float smallest_support;  ///< Among the group's members.
  float largest_support;
  float cut2;
  exec::SourceList<FarSource> far;
  exec::SourceList<NearSource> near;

  /// Squared distances within which a source may need softening, and has any effect.
  struct Ranges {
    float softened2, reach2;
  };

  [[nodiscard]] PARALLAX_KERNEL Ranges ranges(float source_support) const {
    const float softened = exec::max(source_support, largest_support);
    return {softened * softened, exec::max(softened * softened, cut2)};
  }

  PARALLAX_KERNEL std::uint32_t open(Index index, const Vec3i& origin) {
    using exec::bits;
    using exec::Floats;
    const tree::Block& block = tree.blocks[index];
    if (block.types != types) {
      types = block.types;
      block_support = support.largest(types);
      range = ranges(block_support);
    }
    // A node may be softened as a whole only if the members' own lengths decide for all of it.
    const float must_open2 = block_support > smallest_support ? range.softened2 : 0;

    const tree::Extents nodes = tree.nodes<kMoving>(index, origin);
    const auto mass = exec::load<Floats>(block.mass);
    const Floats gap2 = box.distance2(nodes.centre + nodes.low, nodes.centre + nodes.high);
    const Floats d2 = box.distance2(nodes.centre);
    const Floats b2 = norm2(max(Vec3s{} - nodes.low, nodes.high));
    const std::uint32_t matter = bits((gap2 < range.reach2) & (mass > 0));
    const std::uint32_t accurate =
        bits((mass * nodes.spread * nodes.spread <= opening.tolerance * d2 * d2) &
             (b2 < opening.angle2 * d2) & (gap2 >= must_open2));
    append(nodes.centre, mass, d2, matter & accurate, nullptr);
    return matter & ~accurate;
  }

  /// Of the block that was opened last.
  PARALLAX_KERNEL void leaf(LocalIndex first, LocalIndex end, const Vec3i& origin) {
    const bool mixed = (types & (types - 1)) != 0;
    for (; first < end; first += exec::kLanes) {
      const Vec3s places = tree.particles<kMoving>(first, origin);
      append(places, exec::load<exec::Floats>(tree.mass.window(first)), box.distance2(places),
             (1U << exec::min(end - first, exec::kLanes)) - 1,
             mixed ? tree.type.window(first) : nullptr);
    }
  }

  /// Lists the candidates that are in range. Without `own_types` they have the block's softening.
  PARALLAX_KERNEL void append(const Vec3s& places, exec::Floats mass, exec::Floats distance2,
                              std::uint32_t candidates, const std::uint8_t* own_types) {
    const std::uint32_t softened = candidates & exec::bits(distance2 < range.softened2);
    const std::uint32_t plain = candidates & exec::bits(distance2 < range.reach2) & ~softened;
    exec::Quad sources[exec::kLanes];
    exec::transpose(places.x, places.y, places.z, mass, sources);
    far.size += exec::store_chosen(sources, plain, far.tail());
    if (softened == 0) return;

    NearSource* const tail = near.tail();
    const int count = exec::store_chosen(sources, softened, tail);
    near.size += count;
    PARALLAX_UNROLL
    for (int k = 0; k < exec::kLanes; ++k) tail[k].inverse_support = 1 / block_support;
    if (own_types == nullptr) return;
    for (int k = 0, rest = static_cast<int>(softened); k < count; ++k, rest &= rest - 1) {
      tail[k].inverse_support = 1 / support.of(own_types[exec::lowest_bit(rest)]);
    }
  }

  // Of the block that was opened last; they seldom change.
  std::uint32_t types = 0;
  float block_support = 0;
  Ranges range{};
};

}  // namespace parallax::gravity
