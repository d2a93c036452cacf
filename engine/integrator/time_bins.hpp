#pragma once

#include "engine/domain/owners.hpp"
#include "engine/integrator/look_ahead.hpp"
#include "engine/integrator/motion.hpp"
#include "engine/physics/gravity/softening.hpp"

namespace parallax::run {

/// The criterion dt = sqrt(2 eta softening / |acceleration|), in physical quantities.
struct StepCriterion {
  /// (longest step / dt)^2 per unit of comoving acceleration over comoving softening.
  float stiffness;
  int level;  ///< No step may begin in a shallower bin.

  static StepCriterion at(const TimeLine& time_line, double accuracy);

  /// kBins if no bin is deep enough.
  [[nodiscard]] PARALLAX_KERNEL int bin(float acceleration, float softening) const {
    int bin = 0;
    for (float excess = stiffness * acceleration / softening; excess > 1 && bin < kBins;
         excess /= 4)
      ++bin;
    return exec::max(bin, level);
  }
};

/// For a longest step that is `excess` times too long.
PARALLAX_KERNEL int bin_for(float excess) {
  int bin = 0;
  for (; excess > 1 && bin < kBins; excess /= 2) ++bin;
  return bin;
}

/// The Courant criterion, and its like for the gas forces and for compression.
struct GasCriterion {
  float longest_step;  ///< As a drift factor, over the Courant number.
  float support_per_h;
  float speed_per_signal;  ///< A half, or more where the cleaning waves are the fastest.

  static GasCriterion at(const TimeLine& time_line, const HydroConfig& config);

  [[nodiscard]] PARALLAX_KERNEL int bin(const GasState& gas) const {
    const float per_h = support_per_h / gas.support;
    const float forced = exec::sqrt(exec::sqrt(norm2(gas.acceleration)) * per_h);
    const float rate = exec::max(exec::max(gas.signal * speed_per_signal * per_h, forced),
                                 exec::abs(gas.expansion));
    return bin_for(longest_step * rate);
  }
};

struct BinResult {
  int deepest = 0;
  float exposure = 0;  ///< The greatest: see `Courses`.
  Offender too_deep{};

  PARALLAX_KERNEL void merge(const BinResult& other) {
    deepest = exec::max(deepest, other.deepest);
    exposure = exec::max(exposure, other.exposure);
    too_deep.merge(other.too_deep);
  }
};

/// All that decides a particle's step.
struct StepRules {
  StepCriterion criterion;
  gravity::Softening softening;  ///< Without one, gravity has no say.
  GasCriterion gas_criterion;
  Courses courses;

  /// `drifted` is the drift factor since the last drift.
  static StepRules at(const TimeLine& time_line, const RunConfig& config,
                      const Particles& particles, double drifted);
};

/// Whether particles look ahead for masses. Expansion keeps its steps short enough without that.
inline bool looks_for_masses(const RunConfig& config) {
  return config.gravity.uses_tree() && !config.cosmology;
}

/// Gives each active particle its next bin, from its own state.
BinResult assign_bins(Particles& particles, Selection active, const StepRules& rules);

/// Likewise, and from what lies ahead of it on this rank.
BinResult assign_bins(Particles& particles, Selection active, const StepRules& rules,
                      const LookAhead& look_ahead);

/// Deepens those bins for what lies ahead on other ranks. No particle is faster than `speed`, and
/// no support wider than `widest`.
BinResult look_across_ranks(Particles& particles, Selection active, const LookAhead& look_ahead,
                            const domain::Owners& owners, double speed, float widest);

}  // namespace parallax::run
