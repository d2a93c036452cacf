#include "engine/physics/gravity/deposit.hpp"

#include <algorithm>

#include "engine/exec/prefetch.hpp"
#include "engine/exec/reduce.hpp"
#include "engine/exec/scatter.hpp"
#include "engine/exec/strips.hpp"

namespace parallax::gravity {
namespace {

struct Totals {
  double sum = 0;
  float largest = 0;
  PARALLAX_KERNEL void merge(const Totals& other) {
    sum += other.sum;
    largest = exec::max(largest, other.largest);
  }
};

struct SumMasses {
  static constexpr const char* kName = "sum masses";
  exec::View<const float> mass;
  PARALLAX_KERNEL Totals operator()(Index i) const { return {mass[i], mass[i]}; }
};

template <class Cells>
struct DepositClouds {
  static constexpr const char* kName = "deposit";
  static constexpr Index kCachedCells = Index{1} << 22;
  exec::View<const Position> position;
  exec::View<const float> mass;
  CloudScale scale;
  Cells cells;
  float units_per_mass;
  exec::View<std::uint32_t> mesh;

  [[nodiscard]] PARALLAX_KERNEL exec::Planes planes(Index batch) const {
    exec::Planes all{scale.cells.x, 0};
    for (int k = 0; k < batch_members(batch, position.size()); ++k) {
      const int first = scale.x(position[batch * kCloudBatch + k]).point(-1);
      all.merge({first, first + 3});
    }
    return all;
  }

  PARALLAX_KERNEL void prefetch_around(Index cell) const {
    PARALLAX_UNROLL
    for (int dx = -1; dx <= 1; ++dx) {
      PARALLAX_UNROLL
      for (int dy = -1; dy <= 1; ++dy) exec::prefetch(mesh, cell + cells.layout.cell(dx, dy, 0));
    }
  }

  template <class Adder>
  PARALLAX_KERNEL void operator()(Index batch, const Adder& adder) const {
    const int count = batch_members(batch, position.size());
    const Position* const places = position.window(batch * kCloudBatch);
    const float* const masses = mass.window(batch * kCloudBatch);
    CloudBatch x, y, z;
    std::int32_t units[3][3][kCloudBatch][4];  // By row, particle and cell.
    PARALLAX_LANES
    for (int k = 0; k < count; ++k) {
      const Position place = places[k];  // One load, as in `InterpolateGradient`.
      x.set(k, scale.x(place));
      y.set(k, scale.y(place));
      z.set(k, scale.z(place));
      PARALLAX_UNROLL
      for (int i = 0; i < 3; ++i) {
        PARALLAX_UNROLL
        for (int j = 0; j < 3; ++j) {
          const float in_row = masses[k] * units_per_mass * x.weight[i][k] * y.weight[j][k];
          PARALLAX_UNROLL
          for (int l = 0; l < 4; ++l)
            units[i][j][k][l] =
                l < 3 ? static_cast<int>(exec::fma(z.weight[l][k], in_row, 0.5F)) : 0;
        }
      }
    }
    if constexpr (std::is_same_v<Cells, DenseCells> && !exec::kOffloads) {
      for (int k = 0; k < count && mesh.size() > kCachedCells; ++k)
        prefetch_around(cells.layout.cell(x.centre[k], y.centre[k], z.centre[k]));
    }
    for (int k = 0; k < count; ++k) {
      const CloudAxis at_x = x.get(k, scale.cells.x);
      const CloudAxis at_y = y.get(k, scale.cells.y);
      const int first_z = Cells::along(z.get(k, scale.cells.z), -1);
      if constexpr (std::is_same_v<Cells, DenseCells> && !exec::kOffloads) {
        if (at_x.inside(1) && at_y.inside(1) && adder.owns(at_x.centre - 1) &&
            adder.owns(at_x.centre + 1)) {
          std::uint32_t* const first =
              mesh.window(cells.layout.cell(at_x.centre - 1, at_y.centre - 1, first_z));
          PARALLAX_UNROLL
          for (int i = 0; i < 3; ++i) {
            PARALLAX_UNROLL
            for (int j = 0; j < 3; ++j)
              adder.add_three(first + cells.layout.cell(i, j, 0),
                              exec::load<exec::QuadInts>(units[i][j][k]));
          }
          continue;
        }
      }
      const int lines[] = {cells.line(at_y.point(-1)), cells.line(at_y.point(0)),
                           cells.line(at_y.point(1))};
      PARALLAX_UNROLL
      for (int i = 0; i < 3; ++i) {
        if (!adder.owns(at_x.point(i - 1))) continue;
        const auto plane = cells.plane(at_x.point(i - 1));
        PARALLAX_UNROLL
        for (int j = 0; j < 3; ++j) {
          adder.add_three(mesh.window(cells.row(plane + lines[j]) + first_z),
                          exec::load<exec::QuadInts>(units[i][j][k]));
        }
      }
    }
  }
};

/// Brings back what clouds have left behind the end of a whole mesh's row.
struct FoldRows {
  static constexpr const char* kName = "fold rows";
  static constexpr Index kWork = 4;
  static constexpr int kItemsPerRow = std::min(exec::kStripsPerRow, 2);
  exec::MeshLayout layout;
  exec::View<std::uint32_t> mesh;

  PARALLAX_KERNEL void operator()(Index item) const {
    const Vec3i at = exec::unflatten(item, layout.cells.y, kItemsPerRow);
    const Index first = layout.cell(at.x, at.y, 0);
    for (int z = at.z; z < 2; z += kItemsPerRow) {
      mesh[first + z] += mesh[first + layout.cells.z + z];
      mesh[first + layout.cells.z + z] = 0;
    }
  }
};

/// Turns a few cells into floats, in place: as many as a CPU or a GPU's thread loads at once.
struct ConvertCells {
  static constexpr const char* kName = "convert cells";
  static constexpr int kCells = exec::kOffloads ? 4 : exec::kLanes;
  struct alignas(exec::FourCells) Cells {
    std::int32_t of[kCells];
  };
  exec::View<Cells> mesh;

  PARALLAX_KERNEL Totals operator()(Index i) const {
    Cells cells = mesh[i];
    std::int64_t sum = 0;
    std::int32_t largest = 0;
    for (std::int32_t& cell : cells.of) {
      sum += cell;
      largest = exec::max(largest, cell);
      cell = exec::bit_cast<std::int32_t>(static_cast<float>(cell));
    }
    mesh[i] = cells;
    return {static_cast<double>(sum), static_cast<float>(largest)};
  }
};

}  // namespace

Deposit::Deposit(const Particles& particles) {
  const Totals masses =
      domain::merged(exec::reduce(particles.size(), SumMasses{particles.mass.view()}));
  total_mass_ = masses.sum;
  least_capacity_ = 32 * (masses.largest > 0 ? masses.largest : 1.0);
  capacity_ = least_capacity_;
}

double Deposit::assign(const Particles& particles, const CloudScale& scale,
                       const exec::MeshLayout& layout, exec::View<float> mesh,
                       const std::optional<MeshPatch>& mesh_patch) {
  for (;; capacity_ *= 16) {
    const double unit = std::ldexp(1.0, std::ilogb(capacity_) - 29);  // Room to double.
    const exec::View<std::uint32_t> sums = mesh.as<std::uint32_t>();
    const auto deposit = [&]<class Cells>(const Cells& cells, Index size) {
      clear_cells(sums.part(0, size));
      exec::scatter_overlapping(
          exec::divide_up(particles.size(), kCloudBatch), scale.cells.x, sums,
          DepositClouds<Cells>{particles.position.view(), particles.mass.view(), scale, cells,
                               static_cast<float>(1 / unit), sums});
    };
    const auto pencil = sums.part(mesh_patch ? mesh_patch->pencil_start() : 0, layout.floats());
    if (mesh_patch && !mesh_patch->is_whole()) {
      deposit(mesh_patch->cells(), mesh_patch->size());
      mesh_patch->patch_to_pencil(sums);
    } else {
      deposit(DenseCells{layout}, mesh_patch ? mesh_patch->size() : layout.floats());
      if (mesh_patch) mesh_patch->patch_to_pencil(sums);
      exec::launch(layout.rows() * FoldRows::kItemsPerRow, FoldRows{layout, pencil});
    }
    const Totals cells = domain::merged(exec::reduce(
        layout.floats() / ConvertCells::kCells, ConvertCells{pencil.as<ConvertCells::Cells>()}));
    const bool overflowed = total_mass_ / unit - cells.sum > 0x1p31;  // That loses 2^32 units.
    if (!overflowed) {
      capacity_ = std::max(least_capacity_, cells.largest * unit);
      return unit;
    }
  }
}

}  // namespace parallax::gravity
