#pragma once

#include "engine/gravity/softening.hpp"
#include "engine/run/motion.hpp"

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

struct BinResult {
  int deepest = 0;
  Offender too_deep;

  PARALLAX_KERNEL void merge(const BinResult& other) {
    deepest = exec::max(deepest, other.deepest);
    too_deep.merge(other.too_deep);
  }
};

/// Gives each active particle its next bin.
BinResult assign_bins(Particles& particles, Selection active, const StepCriterion& criterion,
                      const gravity::Softening& softening);

}  // namespace parallax::run
