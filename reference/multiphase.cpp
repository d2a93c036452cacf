#include "reference/multiphase.hpp"

#include <cmath>
#include <numbers>

#include "reference/cooling.hpp"
#include "reference/roots.hpp"

namespace parallax::reference {
namespace {

constexpr double kNewtonCgs = 6.6743e-8;

double energy_with_weight(double kelvin, double molecular_weight) {
  return 1.5 * kBoltzmann * kelvin / (molecular_weight * kProtonMass);
}
double ionised_energy(double kelvin) {
  return energy_with_weight(kelvin, 4 / (3 + 5 * kHydrogenShare));
}
double neutral_energy(double kelvin) {
  return energy_with_weight(kelvin, 4 / (1 + 3 * kHydrogenShare));
}

/// The loss per volume, over the square of the mass density.
double cooling_function(double energy) {
  const Medium unit;
  return -thermal_state(unit, temperature_at(unit, energy)).heating * kHydrogenShare / kProtonMass;
}

}  // namespace

double InterstellarMedium::threshold() const {
  const double hot = ionised_energy(supernova_temperature),
               cold = neutral_energy(cloud_temperature);
  const double x = 1 + (evaporation + 1) * (cold - ionised_energy(1e4)) / hot;
  return x / ((1 - x) * (1 - x)) * (massive_fraction * hot - (1 - massive_fraction) * cold) /
         (timescale * cooling_function(hot / evaporation));
}

InterstellarMedium::Balance InterstellarMedium::at(double density) const {
  const double ratio = density / threshold();
  if (ratio < 1) return {ionised_energy(1e4), 0};
  const double supernova = ionised_energy(supernova_temperature);
  const double cold = neutral_energy(cloud_temperature);
  const double time = timescale / std::sqrt(ratio);
  const double hot = supernova / (evaporation * std::pow(ratio, -0.8) + 1) + cold;
  const double loss = cooling_function(hot);
  // The hot phase radiates what the supernovae bring and the clouds do not take: their equation 13.
  const double clouds = find_root(
      [&](double cloud_density) {
        return cloud_density / time *
                   (massive_fraction * supernova - (1 - massive_fraction) * cold) -
               loss * std::pow(density - cloud_density, 2);
      },
      0, density);
  return {(clouds * cold + (density - clouds) * hot) / density,
          (1 - massive_fraction) * clouds / (density * time)};
}

double InterstellarMedium::wind_speed(double mass_loading, double energy_fraction) const {
  return std::sqrt(2 * massive_fraction * energy_fraction * ionised_energy(supernova_temperature) /
                   (mass_loading * (1 - massive_fraction)));
}

// The weight of the gas above a column m from the middle is 2 pi G (half^2 - m^2).
InterstellarMedium::Sheet InterstellarMedium::sheet(double surface_density) const {
  constexpr int kSlices = 96;
  const double half = surface_density / 2;
  const double slice = half / kSlices;
  const double least = threshold();
  Sheet sheet{surface_density, 0, {0}, {0}};
  for (int k = 0; k < kSlices; ++k) {
    const double column = (k + 0.5) * slice;
    const double pressure = 2 * std::numbers::pi * kNewtonCgs * (half * half - column * column);
    const double density = least * std::exp(find_root(
                                       [&](double x) {
                                         return std::log(2.0 / 3 * least * std::exp(x) *
                                                         at(least * std::exp(x)).energy / pressure);
                                       },
                                       -20, 20));
    sheet.formation += 2 * slice * at(density).formation;
    sheet.height.push_back(sheet.height.back() + slice / density);
    sheet.column.push_back(sheet.column.back() + slice);
  }
  return sheet;
}

}  // namespace parallax::reference
