#include "engine/physics/sph/gas_units.hpp"

#include <gsl/gsl_const_cgsm.h>

#include <cmath>
#include <numbers>

#include "base/units.hpp"

namespace parallax {

GasUnits GasUnits::at(const Volume& volume, double gamma, double a) {
  if (volume.code_units()) return {};
  const double h = volume.cosmology ? volume.cosmology->h : 1;
  const double density_cgs = h * h * kEngineUnits.mass_g / std::pow(kEngineUnits.length_cm, 3);
  const double gauss =
      std::sqrt(4 * std::numbers::pi * density_cgs) * kEngineUnits.velocity_cm_per_s;
  return {std::pow(a, 3 * (gamma - 1)), a * a / gauss};
}

double internal_energy_at(double kelvin, double gamma) {
  constexpr double kIonisedAbove = 1e4;
  const double particles_per_proton_mass =
      kelvin > kIonisedAbove ? (3 + 5 * kHydrogenFraction) / 4 : (1 + 3 * kHydrogenFraction) / 4;
  return GSL_CONST_CGSM_BOLTZMANN * kelvin * particles_per_proton_mass / (gamma - 1) /
         GSL_CONST_CGSM_MASS_PROTON / std::pow(kEngineUnits.velocity_cm_per_s, 2);
}

}  // namespace parallax
