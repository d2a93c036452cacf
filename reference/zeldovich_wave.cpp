#include "reference/zeldovich_wave.hpp"

#include <cmath>
#include <numbers>
#include <stdexcept>

#include "reference/growth.hpp"

namespace parallax::reference {

ZeldovichWave::ZeldovichWave(double omega_m, double wavelength, double final_contrast, double a)
    : wavenumber_(2 * std::numbers::pi / wavelength),
      contrast_(final_contrast * growth_factor(omega_m, a)),
      velocity_per_displacement_(a * expansion_rate(omega_m, a) * growth_rate(omega_m, a)) {
  if (contrast_ > 1) throw std::domain_error("the plane wave has no solution after shell crossing");
}

double ZeldovichWave::displacement(double q) const {
  return -contrast_ / wavenumber_ * std::sin(wavenumber_ * q);
}

double ZeldovichWave::velocity(double q) const {
  return velocity_per_displacement_ * displacement(q);
}

}  // namespace parallax::reference
