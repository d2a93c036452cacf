#pragma once

#include "engine/domain/slab.hpp"
#include "engine/exec/buffer.hpp"

namespace parallax::ic {

/// Some planes of constant ky among the wave vectors with kz >= 0 and no component above `highest`.
/// As on a mesh, kx and ky run from 0 up, and then from -highest to -1.
struct Support {
  int highest;
  int first_plane, planes;

  [[nodiscard]] PARALLAX_KERNEL int side() const { return 2 * highest + 1; }
  [[nodiscard]] Index plane_size() const { return Index{side()} * (highest + 1); }
  [[nodiscard]] Index size() const { return planes * plane_size(); }

  PARALLAX_KERNEL Vec3i operator[](Index item) const {
    const Vec3i at = exec::unflatten(item, side(), highest + 1);
    return {exec::wave_number(at.y, side()), exec::wave_number(first_plane + at.x, side()), at.z};
  }

  /// The item at a place (x, plane among these, z).
  [[nodiscard]] PARALLAX_KERNEL Index item(const Vec3i& at) const {
    return (Index{at.y} * side() + at.x) * (highest + 1) + at.z;
  }

  /// The planes that a rank keeps.
  static Support kept_by(int rank, int highest) {
    const domain::PlaneShares shares{2 * highest + 1, domain::ranks()};
    return {highest, shares.first(rank), shares.count(rank)};
  }
};

/// This rank's modes of a real field of limited support, in a box of side 2 pi. They start as zero.
class Band {
 public:
  explicit Band(int highest)
      : support_(Support::kept_by(domain::rank(), highest)), values_(support_.size()) {
    exec::fill(values_.view(), {});
  }

  [[nodiscard]] Support support() const { return support_; }
  [[nodiscard]] exec::View<exec::Complex> modes() { return values_.view(); }
  [[nodiscard]] exec::View<const exec::Complex> modes() const { return values_.view(); }

 private:
  Support support_;
  exec::Buffer<exec::Complex> values_;
};

}  // namespace parallax::ic
