#pragma once

#include <algorithm>

#include "engine/exec/host/tile.hpp"
#include "engine/exec/neighbours.hpp"

namespace parallax::exec {

/// As many of a group's members as a vector has lanes. Spare lanes repeat the last member.
struct Members {
  static constexpr int kInGroup = kGroupSize / kVectorWidth;
  static constexpr int kQuartets =
      kVectorWidth / Tile::kTargets;  ///< Each is the targets of tiles.

  int size;
  WideInts index;
  Vec3<WideInts> at;
  WideFloats radius;

  /// Calls visit(number, batch) for each batch of a group. No two batches have the same number.
  template <class Search, class Visit>
  static void for_each(const Search& search, Index group, const Visit& visit) {
    const int members = search.members(group);
    for (int first = 0; first < members; first += kVectorWidth) {
      Members batch{std::min(kVectorWidth, members - first), {}, {}, {}};
      for (int lane = 0; lane < kVectorWidth; ++lane) {
        const auto [at, index] = search.member(group, first + std::min(lane, batch.size - 1));
        batch.index[lane] = index;
        batch.at.x[lane] = at.x;
        batch.at.y[lane] = at.y;
        batch.at.z[lane] = at.z;
        batch.radius[lane] = search.radius(index);
      }
      visit(group * kInGroup + first / kVectorWidth, batch);
    }
  }

  /// Whether a member may share its place with another particle. Within the smallest cell of the
  /// keys the slots have no order, so any particle that near counts.
  template <class Search>
  [[nodiscard]] bool has_twin(const Search& search) const {
    const auto close = [&](LocalIndex a, LocalIndex b) {
      constexpr float kTwoCells = 1024;  // In quanta.
      return largest(abs((search.place(a) - search.place(b)).template as<float>())) < kTwoCells;
    };
    for (int lane = 0; lane < size; ++lane) {
      const LocalIndex slot = index[lane];
      if ((slot > 0 && close(slot, slot - 1)) ||
          (slot + 1 < search.points.size() && close(slot, slot + 1)))
        return true;
    }
    return false;
  }

  [[nodiscard]] PARALLAX_KERNEL Members shifted(const Vec3i& by) const {
    return {size, index, {at.x + by.x, at.y + by.y, at.z + by.z}, radius};
  }

  [[nodiscard]] PARALLAX_KERNEL Vec3<WideFloats> from(const Vec3i& source) const {
    return {convert<WideFloats>(at.x - source.x), convert<WideFloats>(at.y - source.y),
            convert<WideFloats>(at.z - source.z)};
  }

  template <bool kMutual, class Search>
  [[nodiscard]] PARALLAX_KERNEL WideInts reaches(const Search& search,
                                                 const Candidate& source) const {
    const WideFloats limit =
        kMutual ? max(radius, broadcast<WideFloats>(search.radius(source.index))) : radius;
    return norm2(from(source.at)) < limit * limit;
  }
};

}  // namespace parallax::exec
