#include "engine/physics/subgrid/ionisation.hpp"

#include <cmath>

namespace parallax::subgrid {

// The fits of Katz, Weinberg & Hernquist (1996), tables 1 and 2, after Black (1981) and Cen (1992).
AtomicRates AtomicRates::at(double kelvin) {
  const double root = std::sqrt(kelvin);
  const auto barrier = [&](double height) {
    return height > 100 * kelvin ? 0 : std::exp(-height / kelvin);  // Never a subnormal number.
  };
  const double damping = 1 / (1 + std::sqrt(kelvin / 1e5));
  const PerStep impact{root * damping * barrier(157809.1), root * damping * barrier(285335.4),
                       root * damping * barrier(631515)};
  const double capture = std::pow(kelvin / 1e3, -0.2) / (1 + std::pow(kelvin / 1e6, 0.7));
  const double dielectronic = barrier(470000) * (1 + 0.3 * barrier(94000)) / (kelvin * root);
  const double gaunt = 1.1 + 0.34 * std::exp(-std::pow(5.5 - std::log10(kelvin), 2) / 3);
  const double free_free = 1.42e-27 * gaunt * root;
  return {
      .ionisation = {5.85e-11 * impact.hydrogen, 2.38e-11 * impact.helium,
                     5.68e-12 * impact.helium_ion},
      .recombination = {8.40e-11 * capture / root,
                        1.50e-10 * std::pow(kelvin, -0.6353) + 1.9e-3 * dielectronic,
                        3.36e-10 * capture / root},
      .lower_cooling = {1.27e-21 * impact.hydrogen + 7.50e-19 * damping * barrier(118348),
                        9.38e-22 * impact.helium,
                        4.95e-22 * impact.helium_ion +
                            5.54e-17 * std::pow(kelvin, -0.397) * damping * barrier(473638)},
      .upper_cooling = {8.70e-27 * root * capture + free_free,
                        1.55e-26 * std::pow(kelvin, 0.3647) + 1.24e-13 * dielectronic + free_free,
                        3.48e-26 * root * capture + 4 * free_free}};
}

Equilibrium collisional_equilibrium(double energy) {
  double low = energy / energy_at(1.0, kAllElectrons);
  double high = energy / energy_at(1.0, 0.0);
  Equilibrium state{};
  while (high > (1 + 1e-7) * low) {
    const double kelvin = (low + high) / 2;
    state = equilibrium(AtomicRates::at(kelvin), {}, 1);
    (energy_at(kelvin, state.electrons) > energy ? high : low) = kelvin;
  }
  return state;
}

}  // namespace parallax::subgrid
