#pragma once

#include "engine/particles/particles.hpp"

namespace parallax::sph {

/// A predicted support grows by at most this factor, and so does one between two gatherings.
inline constexpr float kSupportMargin = 1.1F;

/// How far the steps of a bin lag behind the present.
struct Lag {
  float gravity, gas;  ///< The kick factors from the middle of the step.
  float elapsed;       ///< The drift factor since its start.
};

/// What depends on the scale factor. All are 1 without expansion, but `hubble` is 0.
struct Epoch {
  float a;
  float energy;  ///< The supercomoving energy per stored one, a^(5 - 3 gamma).
  float field;   ///< Likewise, sqrt(a).
  float hubble;  ///< a^2 H.
};

/// Gives any gas particle's supercomoving state as it is now, without changing what is stored.
struct Prediction {
  exec::View<const Lag> lags;  ///< By bin.
  float mesh_lag;
  int level;  ///< The bins from this one on are active.
  Epoch epoch;
  exec::View<const std::uint8_t> bin;
  exec::View<const float> mass;
  exec::View<const Vec3f> kicked_velocity, short_acceleration, mesh_acceleration;
  exec::View<const GasState> gas;
  exec::View<const MagneticState> magnetism;
  exec::View<const BaryonState> baryons;

  static Prediction of(const Particles& particles, exec::View<const Lag> lags, float mesh_lag,
                       int level, Epoch epoch) {
    return {lags,
            mesh_lag,
            level,
            epoch,
            particles.bin.view(),
            particles.mass.view(),
            particles.velocity.view(),
            particles.short_acceleration.view(),
            particles.mesh_acceleration.view(),
            particles.gas.view(),
            particles.magnetism.view(),
            particles.baryons.view()};
  }

  /// A wind particle counts in the density, but feels no gas and pushes none.
  [[nodiscard]] PARALLAX_KERNEL bool in_wind(LocalIndex i) const {
    return baryons.size() > 0 && baryons[i].gas.wind_time > 0;
  }
  [[nodiscard]] PARALLAX_KERNEL float coupled_mass(LocalIndex i) const {
    return in_wind(i) ? 0 : mass[i];
  }

  [[nodiscard]] PARALLAX_KERNEL Vec3f velocity(LocalIndex i) const {
    const Lag& lag = lags[bin[i]];
    const Vec3f long_range = fma(mesh_acceleration[i], mesh_lag, kicked_velocity[i]);
    return fma(gas[i].acceleration, lag.gas, fma(short_acceleration[i], lag.gravity, long_range));
  }

  [[nodiscard]] PARALLAX_KERNEL float energy(LocalIndex i) const {
    return epoch.energy *
           exec::max(exec::fma(gas[i].heating, lags[bin[i]].gas, gas[i].energy), 0.0F);
  }

  /// The field over the density.
  [[nodiscard]] PARALLAX_KERNEL Vec3f field(LocalIndex i) const {
    return fma(magnetism[i].field_rate, lags[bin[i]].gas, magnetism[i].field) * epoch.field;
  }

  [[nodiscard]] PARALLAX_KERNEL float cleaning(LocalIndex i) const {
    return epoch.field *
           exec::fma(magnetism[i].cleaning_rate, lags[bin[i]].gas, magnetism[i].cleaning);
  }

  /// The factor by which the support has grown since it was found. Active particles have found
  /// theirs anew.
  [[nodiscard]] PARALLAX_KERNEL float growth(LocalIndex i) const {
    return bin[i] >= level ? 1 : growth_over(gas[i], lags[bin[i]].elapsed);
  }

  PARALLAX_KERNEL static float growth_over(const GasState& gas, float elapsed) {
    const float x = exec::max(gas.expansion * elapsed / 3, -0.3F);
    return exec::min(1 + x + x * x / 2, kSupportMargin);
  }
};

}  // namespace parallax::sph
