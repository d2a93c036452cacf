#pragma once

#include <cstdint>
#include <optional>

#include "base/timers.hpp"
#include "engine/domain/pencil.hpp"
#include "engine/domain/route.hpp"
#include "engine/particles/particles.hpp"
#include "engine/physics/gravity/cloud.hpp"

// Kernels find the cell (x, y, z) at row(plane(x) + line(y)) + along(z, offset), in either form.
namespace parallax::gravity {

struct ClearCells {
  static constexpr const char* kName = "clear cells";
  exec::View<exec::FourCells> cells;
  std::int32_t zero = 0;  ///< Clang would store a constant in two halves.
  PARALLAX_KERNEL void operator()(Index i) const { cells[i] = {{zero, zero, zero, zero}}; }
};

/// Meshes and patches both come in whole fours of cells.
inline void clear_cells(exec::View<std::uint32_t> cells) {
  exec::launch(cells.size() / 4, ClearCells{cells.as<exec::FourCells>()});
}

/// A whole mesh.
struct DenseCells {
  exec::MeshLayout layout;

  [[nodiscard]] PARALLAX_KERNEL Index plane(int x) const { return x * layout.plane; }
  [[nodiscard]] PARALLAX_KERNEL int line(int y) const { return y * static_cast<int>(layout.row); }
  PARALLAX_KERNEL static Index row(Index key) { return key; }
  PARALLAX_KERNEL static int along(const CloudAxis& z, int offset) { return z.point(offset); }
};

/// The points of a periodic axis from `first` on, and before `wrapped`, in increasing order.
struct Window {
  int first, wrapped, count;

  [[nodiscard]] PARALLAX_KERNEL int slot(int point) const {
    return point < first ? point : point - first + wrapped;
  }
  [[nodiscard]] PARALLAX_KERNEL int point(int slot) const {
    return slot < wrapped ? slot : slot - wrapped + first;
  }
};

/// Of each row along z, the stretch that a rank's particles touch. It may pass the row's ends.
struct PatchCells {
  Window x, y;
  exec::View<const Index> origins;  ///< Where z = 0 would be, which is even.

  [[nodiscard]] PARALLAX_KERNEL int plane(int point) const { return x.slot(point) * y.count; }
  [[nodiscard]] PARALLAX_KERNEL int line(int point) const { return y.slot(point); }
  [[nodiscard]] PARALLAX_KERNEL Index row(int key) const { return origins[key]; }
  PARALLAX_KERNEL static int along(const CloudAxis& z, int offset) { return z.centre + offset; }

  /// The rows around a cloud that is clear of the mesh's faces.
  struct NearRows {
    const float* values;
    const Index* middle;
    Index plane;

    PARALLAX_KERNEL const float* operator()(int dx, int dy) const {
      return values + middle[dx * plane + dy];
    }
  };

  [[nodiscard]] PARALLAX_KERNEL NearRows rows_around(const Vec3i& cell,
                                                     exec::View<const float> values) const {
    return {values.window(0) + cell.z, origins.window(plane(cell.x) + line(cell.y)), y.count};
  }
};

/// The part of the mesh within three cells of this rank's particles. It is exchanged with the ranks
/// whose pencils hold those cells, so a rank stores and sends in proportion to its own volume.
class MeshPatch {
 public:
  /// All ranks make theirs together.
  MeshPatch(const Particles& particles, const CloudScale& scale, domain::RankGrid grid);

  /// The whole mesh, for one of two ranks with slabs. It is laid out as `DenseCells`, and the
  /// rank's own slab is a part of it, which is never copied.
  explicit MeshPatch(Vec3i cells);

  [[nodiscard]] bool is_whole() const { return whole_; }
  [[nodiscard]] PatchCells cells() const { return {x_, y_, origins_.view()}; }
  /// Of the patch, which holds the stretches one after the other.
  [[nodiscard]] Index size() const {
    return whole_ ? pencil_.cells.x * pencil_.layout.plane : values_.leaving();
  }
  [[nodiscard]] Index pencil_start() const {
    return whole_ ? pencil_.first.x * pencil_.layout.plane : 0;
  }

  /// These convert between the patch and the pencil in place, so `room` must be able to hold
  /// either.
  void patch_to_pencil(exec::View<std::uint32_t> room) const;
  void pencil_to_patch(exec::View<float> room) const;

  struct Stretch {
    std::int16_t x, y, z, length;
  };

 private:
  /// Of a whole mesh.
  template <class T>
  [[nodiscard]] exec::View<T> own_slab(exec::View<T> room) const {
    return room.part(pencil_start(), pencil_.floats());
  }
  template <class T>
  [[nodiscard]] exec::View<T> other_slab(exec::View<T> room) const {
    return room.part(domain::leads() ? pencil_.floats() : 0, values_.leaving());
  }

  domain::Pencil pencil_;
  bool whole_ = false;
  Window x_{}, y_{};
  exec::Buffer<Index> origins_;
  exec::Buffer<Stretch> remote_;  ///< The stretches of all ranks in this one's pencil.
  exec::Buffer<LocalIndex> remote_starts_;
  domain::Route values_;
};

/// A rank that is alone has the whole mesh, and needs none.
std::optional<MeshPatch> mesh_patch_of(const Particles& particles, const CloudScale& scale,
                                       domain::RankGrid grid);

/// Likewise, but whole where that is faster, though it may take more memory.
std::optional<MeshPatch> fastest_mesh_patch_of(const Particles& particles, const CloudScale& scale,
                                               domain::RankGrid grid, Timers& timers);

}  // namespace parallax::gravity
