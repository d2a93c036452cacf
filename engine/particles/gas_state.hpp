#pragma once

#include "engine/exec/vec3.hpp"

// Gas is evolved in supercomoving variables (Martel & Shapiro 1998), whose time is the drift
// factor, and in which the equations are those without expansion. See docs/gas.md.
namespace parallax {

/// What a gas particle has beside its mass and motion. Like the velocity, the energy is kicked; all
/// else is of the particle's last update.
struct GasState {
  float energy;   ///< Per mass, times a^(3 gamma - 3).
  float heating;  ///< Its rate.
  Vec3f acceleration;
  float support;     ///< The kernel's comoving radius.
  float density;     ///< Comoving. Zero while the search for the support goes on.
  float slope;       ///< Turns -dw/dq into |grad W| / (density Omega); see docs/gas.md.
  float expansion;   ///< -d ln(density) / dt.
  float signal;      ///< The fastest signal to a neighbour and back.
  float divergence;  ///< Of the whole flow, to second order.
  float alpha;       ///< The viscosity that the switch asks for.
  float viscosity;   ///< What the shear limiter leaves of it.
  float conduction;
};

/// The field and the cleaning potential are kicked.
struct MagneticState {
  Vec3f field;     ///< a^2 B over the comoving density.
  float cleaning;  ///< The potential psi over the speed of its waves, scaled like a^2 B.
  Vec3f field_rate;
  float cleaning_rate;
  float divergence;  ///< Of a^2 B, in comoving coordinates.
};

}  // namespace parallax
