#include "reference/growth.hpp"

#include <cmath>

#include "reference/quadrature.hpp"

namespace parallax::reference {
namespace {

/// The integral of (a E)^-3 da from 0, to which D / E is proportional (Heath 1977).
double heath_integral(double omega_m, double a) {
  // In u = sqrt(a) the integrand is smooth at zero.
  const auto integrand = [omega_m](double u) {
    return 2 * u / std::pow(u * u * expansion_rate(omega_m, u * u), 3);
  };
  return integrate(integrand, 0, std::sqrt(a), 64);
}

}  // namespace

double expansion_rate(double omega_m, double a) {
  return std::sqrt(omega_m / (a * a * a) + 1 - omega_m);
}

double growth_factor(double omega_m, double a) {
  return expansion_rate(omega_m, a) * heath_integral(omega_m, a) / heath_integral(omega_m, 1);
}

double growth_rate(double omega_m, double a) {
  const double e = expansion_rate(omega_m, a);
  return 1 / (a * a * e * e * e * heath_integral(omega_m, a)) - 1.5 * omega_m / (a * a * a * e * e);
}

}  // namespace parallax::reference
