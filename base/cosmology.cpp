#include "base/cosmology.hpp"

#include <cmath>
#include <numbers>

#include "base/quadrature.hpp"
#include "base/units.hpp"

namespace parallax {

double Cosmology::hubble(double a) const {
  return kHubble * std::sqrt(parameters_.omega_m / (a * a * a) + 1 - parameters_.omega_m);
}

double Cosmology::omega_m(double a) const {
  return parameters_.omega_m / (a * a * a) * std::pow(kHubble / hubble(a), 2);
}

double Cosmology::mean_density() const {
  return parameters_.omega_m * 3 * kHubble * kHubble / (8 * std::numbers::pi * kGravity);
}

// With x^2 = omega_lambda a^3 / omega_m, the age is asinh(x) / x times that without omega_lambda.
double Cosmology::age(double a) const {
  const double root = std::sqrt(a * a * a / parameters_.omega_m);
  const double x = root * std::sqrt(1 - parameters_.omega_m);
  return 2 / (3 * kHubble) * root * (x > 0 ? std::asinh(x) / x : 1);
}

double Cosmology::scale_factor_at(double age) const {
  const double phase = 1.5 * kHubble * age;
  const double y = phase * std::sqrt(1 - parameters_.omega_m);
  return std::cbrt(parameters_.omega_m * std::pow(phase * (y > 0 ? std::sinh(y) / y : 1), 2));
}

// Heath (1977), with a = s^2 so that the integrand is smooth at zero.
double Cosmology::growth(double a) const {
  const auto integrand = [this](double s) {
    return 2 * s * std::pow(kHubble / (s * s * hubble(s * s)), 3);
  };
  return 2.5 * parameters_.omega_m * hubble(a) / kHubble *
         integrate(integrand, 0, std::sqrt(a), 32);
}

double Cosmology::growth_rate(double a) const { return omega_m(a) * (2.5 * a / growth(a) - 1.5); }

Expansion::Expansion(const std::optional<CosmologicalParameters>& parameters) {
  if (parameters) cosmology_.emplace(*parameters);
}

double Expansion::to_line(double time) const { return comoving() ? std::log(time) : time; }

double Expansion::to_time(double line) const { return comoving() ? std::exp(line) : line; }

double Expansion::line_rate(double time) const { return comoving() ? cosmology_->hubble(time) : 1; }

double Expansion::integral(double line, double span, int power) const {
  if (!comoving()) return span;
  const auto integrand = [&](double log_a) {
    const double a = std::exp(log_a);
    return 1 / (cosmology_->hubble(a) * (power == 2 ? a * a : a));
  };
  return integrate(integrand, line, span, 1 + static_cast<int>(2 * std::abs(span)));
}

}  // namespace parallax
