#pragma once

#include <array>
#include <cstdint>

#include "engine/exec/reduce.hpp"
#include "engine/integrator/time_line.hpp"
#include "engine/particles/kicker.hpp"

namespace parallax::run {

/// Moves all particles by the drift factor. A periodic frame wraps them, and an open one grows to
/// hold them. Returns the greatest squared speed on this rank.
exec::Pending<exec::Max<float>> drift(Particles& particles, double factor);

/// The bin for a longest step that is `excess` times too long.
PARALLAX_KERNEL int bin_for(float excess) { return exec::min(exec::halvings(excess), kBins); }

/// A kick factor for each time bin.
using KickFactors = std::array<float, kBins>;

/// Kicks `chosen`, when the drift factor since the last drift is `drifted`. The result is of this
/// rank.
exec::Pending<KickResult> kick(Particles& particles, Selection chosen,
                               exec::View<const Vec3f> acceleration, const KickFactors& factors,
                               double drifted);

/// Adds `strength` times x - centre to the short-range acceleration of `chosen`: the pull of the
/// mean density, which comoving coordinates take out. Returns the sum of m (x - centre)^2.
double add_background(Particles& particles, Selection chosen, const Vec3d& centre, double strength,
                      double drifted);

}  // namespace parallax::run
