#pragma once

#include <cstdint>

#include "engine/exec/vec3.hpp"

namespace parallax {

/// A position in fixed point. The frame's longest side has 2^60 quanta, which leaves room for a
/// particle to stray outside between drifts.
using Position = Vec3<std::int64_t>;
inline constexpr int kFrameBits = 60;
inline constexpr std::int64_t kFrameQuanta = std::int64_t{1} << kFrameBits;

/// The tree reads a narrow copy, with 2^30 quanta per frame, and computes in frame lengths.
inline constexpr int kNarrowBits = 30;
inline constexpr float kNarrowQuantum = 0x1p-30F;

PARALLAX_KERNEL Vec3i to_narrow(const Position& x) {
  constexpr int kShift = kFrameBits - kNarrowBits;
  return Position{x.x >> kShift, x.y >> kShift, x.z >> kShift}.as<std::int32_t>();
}

/// Maps positions to space: one quantum for all axes, and a period per axis.
struct Frame {
  Vec3d origin;
  double length;    ///< Of the longest side.
  Position period;  ///< A whole number of narrow quanta.
  bool periodic;

  static Frame periodic_box(const Vec3d& sides) {
    const double length = largest(sides);
    const Vec3d narrow = sides * (0x1p30 / length) + splat(0.5);
    return {{}, length, narrow.as<std::int64_t>() * (kFrameQuanta >> kNarrowBits), true};
  }

  static Frame open_cube(const Vec3d& centre, double length) {
    return {centre - splat(length / 2), length, splat(kFrameQuanta), false};
  }

  [[nodiscard]] PARALLAX_KERNEL double quantum() const { return length * 0x1p-60; }
  [[nodiscard]] PARALLAX_KERNEL Vec3d sides() const { return period.as<double>() * quantum(); }

  [[nodiscard]] PARALLAX_KERNEL Vec3d to_space(const Position& x) const {
    return origin + x.as<double>() * quantum();
  }

  /// Moves by a number of quanta; by any number, in a periodic frame.
  [[nodiscard]] PARALLAX_KERNEL Position moved(const Position& x, const Vec3d& quanta) const {
    if (!periodic) return x + quanta.as<std::int64_t>();
    return {wrap(x.x, quanta.x, period.x), wrap(x.y, quanta.y, period.y),
            wrap(x.z, quanta.z, period.z)};
  }

  [[nodiscard]] PARALLAX_KERNEL Position to_position(const Vec3d& point) const {
    return moved({}, (point - origin) * (1 / quantum()));
  }

  /// From `from` to `to`, or in a periodic frame to its nearest image.
  [[nodiscard]] Vec3d separation(const Position& from, const Position& to) const {
    Position apart = to - from;
    for (int axis = 0; periodic && axis < 3; ++axis) {
      if (2 * apart[axis] > period[axis]) apart[axis] -= period[axis];
      if (2 * apart[axis] < -period[axis]) apart[axis] += period[axis];
    }
    return apart.as<double>() * quantum();
  }

 private:
  PARALLAX_KERNEL static std::int64_t wrap(std::int64_t x, double quanta, std::int64_t period) {
    const auto length = static_cast<double>(period);
    if (quanta > length || quanta < -length) {
      quanta = (quanta / length - exec::floor(quanta / length)) * length;
    }
    x += static_cast<std::int64_t>(quanta);
    if (x >= 0 && x < period) return x;
    return (x % period + period) % period;
  }
};

}  // namespace parallax
