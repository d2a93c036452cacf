#pragma once

#include "engine/integrator/step.hpp"
#include "engine/physics/sph/fields.hpp"

namespace parallax::sph {

/// The Courant criterion, and its like for the gas forces and for compression.
struct StepLimit {
  float longest_step;  ///< As a drift factor, over the Courant number.
  float support_per_h;
  float speed_per_signal;  ///< A half, or more where the cleaning waves are the fastest.
  Records<const GasState> gas;

  static StepLimit at(const run::Step& step, const HydroConfig& config) {
    const double a = step.scale_factor();
    return {static_cast<float>(step.time_line.longest_interval() / (a * a * config.courant)),
            static_cast<float>(config.facts().support_per_h),
            static_cast<float>(exec::max(config.mhd ? config.cleaning : 1, 1.0) / 2),
            step.particles.view<GasState>()};
  }

  [[nodiscard]] PARALLAX_KERNEL int bin(const GasState& state) const {
    const float per_h = support_per_h / state.support;
    const float forced = exec::sqrt(exec::sqrt(norm2(state.acceleration)) * per_h);
    const float rate = exec::max(exec::max(state.signal * speed_per_signal * per_h, forced),
                                 exec::abs(state.expansion));
    return run::bin_for(longest_step * rate);
  }

  PARALLAX_KERNEL int operator()(LocalIndex i, int type) const {
    return type == kGasType ? bin(gas[i]) : 0;
  }
};

}  // namespace parallax::sph
