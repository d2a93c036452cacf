#pragma once

#include "engine/particles/frame.hpp"

namespace parallax::gravity {

/// A triangular-shaped cloud along one axis: its weights on three neighbouring mesh points.
struct CloudAxis {
  int centre;  ///< The nearest point, from 0 to `cells` inclusive.
  int cells;
  float below, middle, above;

  PARALLAX_KERNEL static CloudAxis at(std::int64_t position, double cells_per_quantum, int cells) {
    const double place = static_cast<double>(position) * cells_per_quantum + 0.5;
    const int nearest = static_cast<int>(place);
    const auto up = static_cast<float>(place - nearest);
    const float down = 1 - up;
    return {nearest, cells, 0.5F * down * down, exec::fma(up, down, 0.5F), 0.5F * up * up};
  }

  /// The point at a small offset from the centre, wrapped.
  [[nodiscard]] PARALLAX_KERNEL int point(int offset) const {
    const int index = centre + offset;
    if (offset < 0) return index < 0 ? index + cells : index;
    return index >= cells ? index - cells : index;
  }

  /// Whether no point within this offset wraps.
  [[nodiscard]] PARALLAX_KERNEL bool inside(int offset) const {
    return centre >= offset && centre + offset < cells;
  }

  [[nodiscard]] PARALLAX_KERNEL float weight(int offset) const {
    return offset == 0 ? middle : offset == -1 ? below : offset == 1 ? above : 0;
  }

  /// The weight of a point in the cloud's mean of the four-point difference, times 12 cells.
  [[nodiscard]] PARALLAX_KERNEL float slope(int offset) const {
    switch (offset) {
      case -3:
        return below;
      case -2:
        return exec::fma(-8.0F, below, middle);
      case -1:
        return exec::fma(-8.0F, middle, above);
      case 0:
        return 8 * (below - above);
      case 1:
        return exec::fma(8.0F, middle, -below);
      case 2:
        return exec::fma(8.0F, above, -middle);
      case 3:
        return -above;
      default:
        return 0;
    }
  }
};

/// A CPU finds the weights of several particles at once, as vector lanes.
inline constexpr int kCloudBatch = exec::kOffloads ? 1 : 16;

/// Of all particles, how many are in a batch. The constant keeps a device's batch in registers.
PARALLAX_KERNEL int batch_members(Index batch, Index particles) {
  return exec::kOffloads
             ? 1
             : static_cast<int>(exec::min<Index>(kCloudBatch, particles - batch * kCloudBatch));
}

/// The clouds of a batch along one axis.
struct CloudBatch {
  int centre[kCloudBatch];
  float weight[3][kCloudBatch];

  PARALLAX_KERNEL void set(int k, const CloudAxis& cloud) {
    centre[k] = cloud.centre;
    PARALLAX_UNROLL
    for (int d = -1; d <= 1; ++d) weight[d + 1][k] = cloud.weight(d);
  }

  [[nodiscard]] PARALLAX_KERNEL CloudAxis get(int k, int cells) const {
    return {centre[k], cells, weight[0][k], weight[1][k], weight[2][k]};
  }
};

/// Places particles on a mesh.
struct CloudScale {
  Vec3d cells_per_quantum;
  Vec3i cells;

  [[nodiscard]] PARALLAX_KERNEL CloudAxis x(const Position& position) const {
    return CloudAxis::at(position.x, cells_per_quantum.x, cells.x);
  }
  [[nodiscard]] PARALLAX_KERNEL CloudAxis y(const Position& position) const {
    return CloudAxis::at(position.y, cells_per_quantum.y, cells.y);
  }
  [[nodiscard]] PARALLAX_KERNEL CloudAxis z(const Position& position) const {
    return CloudAxis::at(position.z, cells_per_quantum.z, cells.z);
  }
};

}  // namespace parallax::gravity
