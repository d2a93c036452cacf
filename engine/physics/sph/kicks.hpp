#pragma once

#include <array>

#include "engine/physics/sph/step_limit.hpp"
#include "engine/physics/sph/wake.hpp"

namespace parallax::sph {

/// As `kick`, by the gas forces, and of the energy and the field too.
exec::Pending<KickResult> kick_gas(Particles& particles, Selection chosen,
                                   const run::KickFactors& factors, double drifted);

/// The kick factors from now to the middle of a bin's step, which may lie in the past.
struct Midpoint {
  float gravity, gas;
  float elapsed;  ///< The drift factor since the step began.
};
using Midpoints = std::array<Midpoint, run::kBins>;

struct WakeResult {
  KickResult kicks;
  int shallowest = run::kBins;  ///< Of the bins that sleepers left.

  PARALLAX_KERNEL void merge(const WakeResult& other) {
    kicks.merge(other.kicks);
    shallowest = exec::min(shallowest, other.shallowest);
  }
};

/// Gives the called particles their deeper bins. One that is asleep, in a bin shallower than
/// `level`, gets the state that its forces would have given it in the new bin, and joins `woken`.
WakeResult wake(Particles& particles, exec::View<const Call> calls, int level,
                const Midpoints& midpoints, double drifted, exec::Buffer<LocalIndex>& woken);

/// Adds calls to those of the `touched` gas whose steps have become too long, for bins down to
/// `deepest`, and keeps all in order.
exec::Buffer<Call> with_calls_to_heated(exec::View<const Call> others, const Particles& particles,
                                        exec::View<const LocalIndex> touched,
                                        const StepLimit& criterion, int deepest);

/// Notes the work of the gas that was updated, beside that of its gravity if it has any.
void count_gas_work(Particles& particles, Selection chosen, float work, bool adds);

}  // namespace parallax::sph
