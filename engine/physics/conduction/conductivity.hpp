#pragma once

#include "engine/exec/math.hpp"
#include "engine/physics/conduction/config.hpp"

namespace parallax::conduction {

/// The K of  rho du/dt = div(K grad u),  in the engine's units.
struct Conductivity {
  double constant = 0;
  double spitzer = 0;     ///< K over energy^(5/2).
  double saturation = 0;  ///< 4.2 free paths, comoving, over energy^2 / density.

  static Conductivity at(const ConductionConfig& given, const Volume& volume, double gamma,
                         double a);

  /// Of the supercomoving energy, the size of its gradient, and the comoving density.
  [[nodiscard]] PARALLAX_KERNEL double of(float energy, float gradient, float density) const {
    const double u = energy;
    return constant +
           spitzer * u * u * exec::sqrt(energy) / (1 + saturation * u * gradient / density);
  }
};

}  // namespace parallax::conduction
