#pragma once

#include "engine/particles/kicker.hpp"
#include "engine/physics/gravity/softening.hpp"

namespace parallax::run {

/// Of the frame's length: the least softening, or support of gas, with forces right to about 0.2%.
inline constexpr double kResolvedShare = 512 * kNarrowQuantum;

/// Narrow positions spoil a pair's force by about a quantum over the larger of its separation and
/// its softening, or for gas over its support.
struct Blur {
  Offender gravity;  ///< Of a pair where that exceeds 0.2%, as is the next.
  Offender gas;
  bool gas_at_risk = false;  ///< Whether gas is as close, with a support not known to be far wider.
  Index crowded_gas = 0;     ///< Within two quanta of the next particle.

  PARALLAX_KERNEL void merge(const Blur& other) {
    gravity.merge(other.gravity);
    gas.merge(other.gas);
    gas_at_risk |= other.gas_at_risk;
    crowded_gas += other.crowded_gas;
  }
};

/// Of all ranks. The particles must be in curve order.
Blur find_blur(const Particles& particles, const gravity::Softening& softening, bool of_gas);

/// Throws RunError if gravity or gas is blurred.
void require_resolved(const Blur& blur, const Frame& frame, std::int64_t step);

/// Makes the gas search for its supports as if for the first time.
void forget_supports(Particles& particles);

}  // namespace parallax::run
