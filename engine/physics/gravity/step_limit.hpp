#pragma once

#include "engine/integrator/step.hpp"
#include "engine/physics/gravity/softening.hpp"

namespace parallax::gravity {

/// The share of its distance from a mass that a particle may travel in one step.
inline constexpr float kTravelPerDistance = 0.3F;

/// The criterion dt = sqrt(2 eta softening / |acceleration|), in physical quantities.
struct StepLimit {
  /// (longest step / dt)^2 per unit of comoving acceleration over comoving softening.
  float stiffness;
  Softening softening;  ///< A type without one has no limit.
  exec::View<const Vec3f> short_acceleration, mesh_acceleration;

  static StepLimit at(const run::Step& step, const Softening& softening, double accuracy) {
    const double a = step.scale_factor();
    const double longest = step.time_line.longest_interval();
    return {static_cast<float>(longest * longest / (2 * accuracy * a * a * a)), softening,
            step.particles.short_acceleration.view(), step.particles.mesh_acceleration.view()};
  }

  /// kBins if no bin is deep enough.
  [[nodiscard]] PARALLAX_KERNEL int bin(float acceleration, float length) const {
    return exec::min((exec::halvings(stiffness * acceleration / length) + 1) / 2, run::kBins);
  }

  PARALLAX_KERNEL int operator()(LocalIndex i, int type) const {
    const float length = softening.of(type);
    if (length == 0) return 0;
    return bin(exec::sqrt(norm2(short_acceleration[i] + mesh_acceleration[i])), length);
  }
};

}  // namespace parallax::gravity
