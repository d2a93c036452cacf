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
  Softening support;  ///< Of the spline, in frame lengths.
  float smallest_support;  ///< Among the group's members.
  float largest_support;
  float cut2;
  exec::SourceList<FarSource> far;
  exec::SourceList<NearSource> near;

  /// Eight sources, and a bit for each that belongs in either list.
  struct Candidates {
    FarSource sources[exec::kLanes];
    std::uint32_t far, near;
  };

  /// Squared distances within which a source may need softening, and has any effect.
  struct Ranges {
    float softened2, reach2;
  };

  [[nodiscard]] PARALLAX_KERNEL Ranges ranges(float source_support) const {
    const float softened = exec::max(source_support, largest_support);
    return {softened * softened, exec::max(softened * softened, cut2)};
  }

  PARALLAX_KERNEL std::uint32_t open(Index index, const Vec3i& origin) {
    const tree::Block& block = tree.blocks[index];
    const float node_support = support.largest(block.types);
    const Ranges range = ranges(node_support);
    // A node may be softened as a whole only if the members' own lengths decide for all of it.
    const float must_open2 = node_support > smallest_support ? range.softened2 : 0;
    Candidates nodes;
    std::uint32_t verdicts = 0;
    for (int k = 0; k < tree::kOctants; ++k) {
      const tree::Extent node = tree.node<kMoving>(index, k, origin);
      const float gap2 = box.distance2(node.centre + node.low, node.centre + node.high);
      const float d2 = box.distance2(node.centre);
      const float b2 = norm2(max(Vec3f{} - node.low, node.high));
      const bool matters = (gap2 < range.reach2) & (block.first[k] != block.first[k + 1]);
      const bool accurate = (block.mass[k] * node.spread * node.spread <= opening.tolerance * d2 * d2) &
                            (b2 < opening.angle2 * d2) & (gap2 >= must_open2);
      const std::uint32_t verdict = accurate ? classify(d2, range) : kOpen;
      verdicts |= (matters ? verdict : 0) << k;
      nodes.sources[k] = {node.centre, block.mass[k]};
    }
    append_far(nodes, verdicts);
    for (std::uint32_t rest = verdicts / kNear & 255; rest != 0; rest &= rest - 1) {
      append_near(nodes.sources[exec::lowest_bit(rest)], node_support);
    }
    return verdicts / kOpen;
  }

  PARALLAX_KERNEL void leaf(Index index, LocalIndex first, LocalIndex end, const Vec3i& origin) {
    const Ranges range = ranges(support.largest(tree.blocks[index].types));
    for (; first < end; first += exec::kLanes) {
      Candidates particles;
      std::uint32_t verdicts = 0;
      for (int k = 0; k < exec::kLanes; ++k) {
        const Vec3f place = tree.particle<kMoving>(first, k, origin);
        verdicts |= (k < end - first ? classify(box.distance2(place), range) : 0) << k;
        particles.sources[k] = {place, tree.mass.window(first)[k]};
      }
      append_far(particles, verdicts);
      for (std::uint32_t rest = verdicts / kNear; rest != 0; rest &= rest - 1) {
        const int k = exec::lowest_bit(rest);
        append_near(particles.sources[k], support.of(tree.type[first + k]));
      }
    }
  }

  // Shifted by the lane, these make three masks in one word.
  static constexpr std::uint32_t kFar = 1;
  static constexpr std::uint32_t kNear = 1 << 8;
  static constexpr std::uint32_t kOpen = 1 << 16;

  PARALLAX_KERNEL static std::uint32_t classify(float distance2, const Ranges& range) {
    const std::uint32_t kind = distance2 < range.softened2 ? kNear : kFar;
    return distance2 < range.reach2 ? kind : 0;
  }

  /// Without branches, which no predictor would get right.
  PARALLAX_KERNEL void append_far(const Candidates& candidates, std::uint32_t verdicts) {
    FarSource* const tail = far.tail();
    int kept = 0;
    for (int k = 0; k < exec::kLanes; ++k) {
      tail[kept] = candidates.sources[k];
      kept += static_cast<int>(verdicts >> k & 1);
    }
    far.size += kept;
  }

  PARALLAX_KERNEL void append_near(const FarSource& source, float source_support) {
    *near.tail() = {source.position, source.mass, 1 / source_support};
    ++near.size;
  }
};

}  // namespace parallax::gravity
