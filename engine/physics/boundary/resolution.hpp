#pragma once

#include "engine/particles/kicker.hpp"
#include "engine/physics/gravity/softening.hpp"

namespace parallax::run {

/// The least softening or gas support, over the frame's length, with forces right to about 0.2%.
inline constexpr double kResolvedShare = 512 * kNarrowQuantum;

/// Narrow positions spoil a pair's force by about a quantum over the larger of its separation and
/// its softening, or for gas over its support.
struct Blur {
  Offender gravity;  ///< A particle whose gravity errs by over 0.2%; `gas` is the same for SPH.
  Offender gas;
  bool gas_at_risk = false;  ///< Whether gas in a close pair has a small or unknown support.
  Index crowded_gas = 0;     ///< Gas particles within two quanta of the next particle.

  PARALLAX_KERNEL void merge(const Blur& other) {
    gravity.merge(other.gravity);
    gas.merge(other.gas);
    gas_at_risk |= other.gas_at_risk;
    crowded_gas += other.crowded_gas;
  }
};

/// Searches the particles of all ranks, which must be in curve order.
Blur find_blur(const Particles& particles, const gravity::Softening& softening, bool of_gas);

/// Throws RunError if gravity or gas is blurred.
void require_resolved(const Blur& blur, const Frame& frame, std::int64_t step);

/// Makes the gas search for its supports as if for the first time.
void forget_supports(Particles& particles);

}  // namespace parallax::run
