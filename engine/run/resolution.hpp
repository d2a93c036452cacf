#pragma once

#include <cstdint>

#include "engine/core/particles.hpp"
#include "engine/gravity/softening.hpp"

namespace parallax::run {

/// The smallest softening that the tree's narrow positions can work with at all.
inline double finest_softening(const Frame& frame) { return 8 * frame.length * kNarrowQuantum; }

/// Narrow positions spoil a pair's force by about a quantum over the larger of its separation and
/// its softening. Throws RunError where that exceeds 0.2%. The particles must be in curve order.
void check_resolution(const Particles& particles, const gravity::Softening& softening,
                      std::int64_t step);

}  // namespace parallax::run
