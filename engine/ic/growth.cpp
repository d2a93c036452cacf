#include "engine/ic/growth.hpp"

#include <gsl/gsl_errno.h>
#include <gsl/gsl_odeiv2.h>

#include <array>
#include <cmath>
#include <memory>

#include "base/errors.hpp"

namespace parallax::ic {
namespace {

/// The derivatives of ln D and f with respect to ln a, for matter and a cosmological constant.
int growth_slopes(double log_a, const double* state, double* slopes, void* cosmology) {
  const double omega_m = static_cast<const Cosmology*>(cosmology)->omega_m(std::exp(log_a));
  const double f = state[1];
  slopes[0] = f;
  slopes[1] = 1.5 * omega_m * (1 + f) - f * (f + 2);
  return GSL_SUCCESS;
}

}  // namespace

Growth second_order_growth(const Cosmology& cosmology, double a) {
  const double omega_m = cosmology.omega_m(a);
  return {3.0 / 7 * std::pow(omega_m, -1.0 / 143), 2 * std::pow(omega_m, 6.0 / 11)};
}

Growth integrated_growth(const Cosmology& cosmology, double a) {
  Cosmology background = cosmology;
  const gsl_odeiv2_system system{growth_slopes, nullptr, 2, &background};
  const std::unique_ptr<gsl_odeiv2_driver, decltype(&gsl_odeiv2_driver_free)> driver(
      gsl_odeiv2_driver_alloc_y_new(&system, gsl_odeiv2_step_rk8pd, 1e-3, 1e-10, 0),
      gsl_odeiv2_driver_free);
  double log_a = std::log(1e-3 * a * std::cbrt(cosmology.omega_m(1)));  // In the matter era.
  std::array<double, 2> state{0, 1};
  const auto advance = [&](double end) {
    if (gsl_odeiv2_driver_apply(driver.get(), &log_a, end, state.data()) != GSL_SUCCESS)
      throw RunError("the equation of growth cannot be integrated");
    return state;
  };
  const auto [log_growth, rate] = advance(std::log(a));
  return {std::exp(log_growth - advance(0)[0]), rate};
}

double velocity_per_displacement(const Cosmology& cosmology, double a) {
  return std::sqrt(a) * cosmology.hubble(a);
}

}  // namespace parallax::ic
