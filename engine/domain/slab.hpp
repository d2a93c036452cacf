#pragma once

#include "engine/domain/world.hpp"
#include "engine/exec/mesh_layout.hpp"

namespace parallax::domain {

/// The planes along one axis, shared out evenly. Where ranks outnumber them, some get none.
struct PlaneShares {
  int planes;
  int ranks;

  [[nodiscard]] PARALLAX_KERNEL int first(int rank) const {
    return static_cast<int>(Index{planes} * rank / ranks);
  }
  [[nodiscard]] PARALLAX_KERNEL int count(int rank) const { return first(rank + 1) - first(rank); }
  [[nodiscard]] PARALLAX_KERNEL int owner(int plane) const {
    return static_cast<int>((Index{plane + 1} * ranks - 1) / planes);
  }
};

/// This rank's part of a mesh.
struct Slab {
  Vec3i cells;              ///< Of the whole mesh.
  Vec3i first;              ///< The cell at the part's own origin.
  exec::MeshLayout layout;  ///< Of the part.

  /// A real mesh is cut along x, and its modes along y.
  static Slab of_cells(Vec3i cells) { return cut(cells, 0); }
  static Slab of_modes(Vec3i cells) { return cut(cells, 1); }

  [[nodiscard]] Index floats() const { return layout.rows() == 0 ? 0 : layout.floats(); }

  /// The modes that are stored, which have kz >= 0.
  [[nodiscard]] Index modes() const { return layout.rows() * (cells.z / 2 + 1); }

  /// Maps the number of a stored mode to its place in this part.
  [[nodiscard]] PARALLAX_KERNEL Vec3i mode_at(Index item) const {
    return exec::unflatten(item, layout.cells.y, cells.z / 2 + 1);
  }

  [[nodiscard]] PARALLAX_KERNEL Vec3i wave_vector(const Vec3i& at) const {
    return {exec::wave_number(at.x, cells.x), exec::wave_number(first.y + at.y, cells.y), at.z};
  }

 private:
  static Slab cut(Vec3i cells, int axis) {
    const PlaneShares shares{cells[axis], ranks()};
    Vec3i first{};
    Vec3i part = cells;
    first[axis] = shares.first(rank());
    part[axis] = shares.count(rank());
    return {cells, first, exec::MeshLayout::of(part)};
  }
};

}  // namespace parallax::domain
