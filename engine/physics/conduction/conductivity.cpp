#include "engine/physics/conduction/conductivity.hpp"

#include <gsl/gsl_const_cgsm.h>

#include <cmath>
#include <numbers>

#include "base/units.hpp"
#include "engine/physics/sph/gas_units.hpp"

namespace parallax::conduction {

// Jubelgas, Springel & Dolag (2004), section 2, for fully ionised primordial gas.
Conductivity Conductivity::at(const ConductionConfig& given, const Volume& volume, double gamma,
                              double a) {
  if (volume.code_units()) return {.constant = given.conductivity};

  constexpr double kCoulombLogarithm = 37.8;
  constexpr double kCharge = GSL_CONST_CGSM_ELECTRON_CHARGE * GSL_CONST_CGSM_SPEED_OF_LIGHT;
  constexpr double kBoltzmann = GSL_CONST_CGSM_BOLTZMANN;
  constexpr double kIonisedKelvin = 1e8;
  const double h = volume.cosmology ? volume.cosmology->h : 1;
  const double cm = kEngineUnits.length_cm / h;
  const double gram = kEngineUnits.mass_g / h;

  // All below is for gas of unit stored density and unit supercomoving energy.
  const double kelvin_per_energy = kIonisedKelvin / internal_energy_at(kIonisedKelvin, gamma);
  const double thermal = kBoltzmann * kelvin_per_energy / (a * a);
  const double electrons =
      gram / std::pow(a * cm, 3) * (1 + kHydrogenFraction) / 2 / GSL_CONST_CGSM_MASS_PROTON;
  const double free_path =
      std::pow(3, 1.5) * thermal * thermal /
      (4 * std::sqrt(std::numbers::pi) * std::pow(kCharge, 4) * kCoulombLogarithm * electrons);
  const double spitzer =
      1.31 * electrons * free_path * kBoltzmann * std::sqrt(thermal / GSL_CONST_CGSM_MASS_ELECTRON);

  const double from_cgs =
      kelvin_per_energy * cm * cm / (gram * std::pow(kEngineUnits.velocity_cm_per_s, 3));
  return {given.conductivity * from_cgs, given.spitzer_fraction * spitzer * from_cgs,
          given.saturation ? 4.2 * free_path / (a * cm) : 0};
}

}  // namespace parallax::conduction
