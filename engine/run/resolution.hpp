#pragma once

#include "engine/core/kicker.hpp"
#include "engine/gravity/softening.hpp"

namespace parallax::run {

/// The smallest softening that a run can start with. In a periodic frame that is what the tree's
/// narrow positions can work with at all. An open one can leave its outliers out, so there the
/// limit is that of coordinates in double precision.
inline double finest_softening(const Frame& frame) {
  return frame.length * (frame.periodic ? 8 * kNarrowQuantum : 0x1p-42);
}

/// Raises lengths that the tree cannot work with. Where no pair is blurred, that changes no force.
gravity::Softening resolvable(gravity::Softening softening, const Frame& frame);

/// Narrow positions spoil a pair's force by about a quantum over the larger of its separation and
/// its softening.
struct Blur {
  Offender gravity;  ///< Of a pair where that exceeds 0.2%.
  bool gas = false;  ///< Whether gas is as close, with a support that is not known to be far wider.

  PARALLAX_KERNEL void merge(const Blur& other) {
    gravity.merge(other.gravity);
    gas |= other.gas;
  }
};

/// Of all ranks. The particles must be in curve order.
Blur find_blur(const Particles& particles, const gravity::Softening& softening, bool of_gas);

/// Throws RunError if gravity is blurred.
void require_resolved(const Blur& blur, const Frame& frame, std::int64_t step);

}  // namespace parallax::run
