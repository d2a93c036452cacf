#pragma once

#include "engine/exec/mesh_layout.hpp"
#include "engine/exec/reduce.hpp"
#include "engine/gravity/cloud.hpp"

namespace parallax::gravity {

/// Repeats each row's first cells behind its last, so that a stencil along z never wraps.
struct ExtendRows {
  static constexpr const char* kName = "extend rows";
  static constexpr Index kWork = 4;
  exec::MeshLayout layout;
  exec::View<float> mesh;

  PARALLAX_KERNEL void operator()(Index row) const {
    const Vec3i at = exec::unflatten(row, layout.cells.y, 1);
    const Index first = layout.cell(at.x, at.y, 0);
    for (int z = 0; z < exec::kLanes - 1; ++z) mesh[first + layout.cells.z + z] = mesh[first + z];
  }
};

/// The four-point difference is folded into the cloud's weights, so there are no gradient meshes.
struct InterpolateGradient {
  static constexpr const char* kName = "interpolate gradient";
  static constexpr Index kWork = 32;
  exec::View<const Position> position;
  CloudScale scale;
  exec::MeshLayout layout;
  exec::View<const float> depth;
  Vec3f per_twelve_cells;
  exec::View<Vec3f> acceleration;

  /// A weighted sum of `Width` cells from each of several rows.
  template <int Width>
  struct RowSum {
    float lanes[Width] = {};

    PARALLAX_KERNEL void add(const float* row, float weight) {
      for (int k = 0; k < Width; ++k) lanes[k] = exec::fma(row[k], weight, lanes[k]);
    }
  };

  PARALLAX_KERNEL void operator()(Index i) const {
    const CloudAxis x = scale.x(position[i]);
    const CloudAxis y = scale.y(position[i]);
    const CloudAxis z = scale.z(position[i]);
    RowSum<4> along_x;
    RowSum<4> along_y;
    RowSum<8> along_z;
    PARALLAX_UNROLL
    for (int across = -1; across <= 1; ++across) {
      RowSum<4> for_x;
      RowSum<4> for_y;
      RowSum<8> for_z;
      PARALLAX_UNROLL
      for (int d = -3; d <= 3; ++d) {
        for_x.add(row(x.point(d), y.point(across), z) + 2, x.slope(d));
        for_y.add(row(x.point(across), y.point(d), z) + 2, y.slope(d));
        if (d >= -1 && d <= 1) for_z.add(row(x.point(across), y.point(d), z), y.weight(d));
      }
      along_x.add(for_x.lanes, y.weight(across));
      along_y.add(for_y.lanes, x.weight(across));
      along_z.add(for_z.lanes, x.weight(across));
    }
    Vec3f sum{};
    PARALLAX_UNROLL
    for (int d = -3; d <= 3; ++d) {
      sum.z = exec::fma(along_z.lanes[d + 3], z.slope(d), sum.z);
      if (d < -1 || d > 1) continue;
      sum.x = exec::fma(along_x.lanes[d + 1], z.weight(d), sum.x);
      sum.y = exec::fma(along_y.lanes[d + 1], z.weight(d), sum.y);
    }
    acceleration[i] = {sum.x * per_twelve_cells.x, sum.y * per_twelve_cells.y,
                       sum.z * per_twelve_cells.z};
  }

  [[nodiscard]] PARALLAX_KERNEL const float* row(int x, int y, const CloudAxis& z) const {
    return depth.window(layout.cell(x, y, z.point(-3)));
  }
};

struct SumMassTimesDepth {
  static constexpr const char* kName = "mesh energy";
  static constexpr Index kWork = 16;
  exec::View<const Position> position;
  exec::View<const float> mass;
  CloudScale scale;
  exec::MeshLayout layout;
  exec::View<const float> depth;

  PARALLAX_KERNEL exec::Sum<double> operator()(Index i) const {
    const CloudAxis x = scale.x(position[i]);
    const CloudAxis y = scale.y(position[i]);
    const CloudAxis z = scale.z(position[i]);
    float sum = 0;
    for (int dx = -1; dx <= 1; ++dx) {
      for (int dy = -1; dy <= 1; ++dy) {
        const float* row = depth.window(layout.cell(x.point(dx), y.point(dy), z.point(-1)));
        sum += x.weight(dx) * y.weight(dy) * (row[0] * z.below + row[1] * z.middle + row[2] * z.above);
      }
    }
    return {double{mass[i]} * sum};
  }
};

}  // namespace parallax::gravity
