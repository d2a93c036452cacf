#include "engine/gravity/deposit.hpp"

#include <algorithm>

#include "engine/exec/reduce.hpp"
#include "engine/exec/scatter.hpp"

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
  static constexpr int kReach = 3;
  exec::View<const Position> position;
  exec::View<const float> mass;
  CloudScale scale;
  Cells cells;
  float units_per_mass;
  exec::View<std::uint32_t> mesh;

  [[nodiscard]] PARALLAX_KERNEL int first_plane(Index i) const {
    return scale.x(position[i]).point(-1);
  }

  template <class Adder>
  PARALLAX_KERNEL void operator()(Index i, const Adder& adder) const {
    const CloudAxis x = scale.x(position[i]);
    const CloudAxis y = scale.y(position[i]);
    const CloudAxis z = scale.z(position[i]);
    const float units = mass[i] * units_per_mass;
    const exec::Quad along_z{z.below, z.middle, z.above, 0};
    const int first_z = Cells::along(z, -1);
    PARALLAX_UNROLL
    for (int dx = -1; dx <= 1; ++dx) {
      if (!adder.owns(x.point(dx))) continue;
      PARALLAX_UNROLL
      for (int dy = -1; dy <= 1; ++dy) {
        const Index row = cells.row(cells.plane(x.point(dx)) + cells.line(y.point(dy)));
        const float in_row = units * x.weight(dx) * y.weight(dy);
        adder.add_three(
            mesh.window(row + first_z),
            exec::truncate(exec::fma(along_z, in_row, exec::broadcast<exec::Quad>(0.5F))));
      }
    }
  }
};

/// Brings back what clouds have left behind the end of a whole mesh's row.
struct FoldRows {
  static constexpr const char* kName = "fold rows";
  static constexpr Index kWork = 4;
  exec::MeshLayout layout;
  exec::View<std::uint32_t> mesh;

  PARALLAX_KERNEL void operator()(Index row) const {
    const Vec3i at = exec::unflatten(row, layout.cells.y, 1);
    const Index first = layout.cell(at.x, at.y, 0);
    for (int z = 0; z < 2; ++z) {
      mesh[first + z] += mesh[first + layout.cells.z + z];
      mesh[first + layout.cells.z + z] = 0;
    }
  }
};

/// Turns a strip of cells into floats, in place.
struct ConvertCells {
  static constexpr const char* kName = "convert cells";
  static constexpr int kStrip = exec::kLanes;
  exec::View<std::int32_t> mesh;

  PARALLAX_KERNEL Totals operator()(Index strip) const {
    std::int32_t* const cells = mesh.window(strip * kStrip);
    std::int64_t sum = 0;
    std::int32_t largest = 0;
    for (int k = 0; k < kStrip; ++k) {
      sum += cells[k];
      largest = exec::max(largest, cells[k]);
      cells[k] = exec::bit_cast<std::int32_t>(static_cast<float>(cells[k]));
    }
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
                       const std::optional<Footprint>& footprint) {
  for (;; capacity_ *= 16) {
    const double unit = std::ldexp(1.0, std::ilogb(capacity_) - 29);  // Room to double.
    const exec::View<std::uint32_t> sums = mesh.as<std::uint32_t>();
    const auto deposit = [&]<class Cells>(const Cells& cells, Index size) {
      exec::fill(sums.part(0, size), 0);
      exec::scatter(particles.size(), scale.cells.x,
                    DepositClouds<Cells>{particles.position.view(), particles.mass.view(), scale,
                                         cells, static_cast<float>(1 / unit), sums});
    };
    if (footprint) {
      deposit(footprint->cells(), footprint->size());
      footprint->patch_to_slab(sums);
    } else {
      deposit(DenseCells{layout}, layout.floats());
      exec::launch(layout.rows(), FoldRows{layout, sums});
    }
    const Totals cells = domain::merged(exec::reduce(layout.floats() / ConvertCells::kStrip,
                                                     ConvertCells{mesh.as<std::int32_t>()}));
    const bool overflowed = total_mass_ / unit - cells.sum > 0x1p31;  // That loses 2^32 units.
    if (!overflowed) {
      capacity_ = std::max(least_capacity_, cells.largest * unit);
      return unit;
    }
  }
}

}  // namespace parallax::gravity
