#include "engine/ic/eisenstein_hu.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

// Numbers in brackets are the paper's equations.
namespace parallax::ic {

using std::pow;
using std::sqrt;

EisensteinHu::EisensteinHu(const CosmologicalParameters& cosmology)
    : h_(cosmology.h),
      // The fit is singular without baryons, but has a limit.
      baryon_fraction_(std::max(cosmology.omega_b / cosmology.omega_m, 1e-6)) {
  const double theta2 = pow(2.7255 / 2.7, 2);
  const double matter = cosmology.omega_m * h_ * h_;
  const double baryons = baryon_fraction_ * matter;

  const double z_equality = 2.5e4 * matter / (theta2 * theta2);                           // (2)
  k_equality_ = 7.46e-2 * matter / theta2;                                                // (3)
  const double drag_b1 = 0.313 * pow(matter, -0.419) * (1 + 0.607 * pow(matter, 0.674));  // (4)
  const double z_drag = 1291 * pow(matter, 0.251) / (1 + 0.659 * pow(matter, 0.828)) *
                        (1 + drag_b1 * pow(baryons, 0.238 * pow(matter, 0.223)));
  const auto loading = [&](double z) { return 31.5e3 * baryons / (theta2 * theta2 * z); };  // (5)
  const double r_drag = loading(z_drag);
  const double r_equality = loading(z_equality);
  sound_horizon_ =
      2 / (3 * k_equality_) * sqrt(6 / r_equality) *  // (6)
      std::log((sqrt(1 + r_drag) + sqrt(r_drag + r_equality)) / (1 + sqrt(r_equality)));
  k_silk_ = 1.6 * pow(baryons, 0.52) * pow(matter, 0.73) * (1 + pow(10.4 * matter, -0.95));  // (7)

  const double a1 = pow(46.9 * matter, 0.670) * (1 + pow(32.1 * matter, -0.532));  // (11)
  const double a2 = pow(12.0 * matter, 0.424) * (1 + pow(45.0 * matter, -0.582));
  alpha_cold_ = pow(a1, -baryon_fraction_) * pow(a2, -pow(baryon_fraction_, 3));
  const double b1 = 0.944 / (1 + pow(458 * matter, -0.708));  // (12)
  beta_cold_ = 1 / (1 + b1 * (pow(1 - baryon_fraction_, pow(0.395 * matter, -0.0266)) - 1));

  const double y = (1 + z_equality) / (1 + z_drag);
  const double root = sqrt(1 + y);
  const double suppression =
      y * (-6 * root + (2 + 3 * y) * std::log((root + 1) / (root - 1)));  // (15)
  alpha_baryon_ =
      2.07 * k_equality_ * sound_horizon_ * pow(1 + r_drag, -0.75) * suppression;  // (14)
  beta_node_ = 8.41 * pow(matter, 0.435);                                          // (23)
  beta_baryon_ = 0.5 + baryon_fraction_ +
                 (3 - 2 * baryon_fraction_) * sqrt(pow(17.2 * matter, 2) + 1);  // (24)
}

// (10), (19), (20)
double EisensteinHu::pressureless(double k, double alpha, double beta) const {
  const double q = k / (13.41 * k_equality_);
  const double logarithm = std::log(std::numbers::e + 1.8 * beta * q);
  return logarithm / (logarithm + (14.2 / alpha + 386 / (1 + 69.9 * pow(q, 1.08))) * q * q);
}

double EisensteinHu::transfer(double k_over_h) const {
  const double k = k_over_h * h_;
  const double ks = k * sound_horizon_;
  const double blend = 1 / (1 + pow(ks / 5.4, 4));  // (17), (18)
  const double cold = blend * pressureless(k, 1, beta_cold_) +
                      (1 - blend) * pressureless(k, alpha_cold_, beta_cold_);
  const double phase = ks / std::cbrt(1 + pow(beta_node_ / ks, 3));  // (21), (22)
  const double envelope =
      pressureless(k, 1, 1) / (1 + pow(ks / 5.2, 2)) +
      alpha_baryon_ / (1 + pow(beta_baryon_ / ks, 3)) * std::exp(-pow(k / k_silk_, 1.4));
  return baryon_fraction_ * envelope * std::sin(phase) / phase +
         (1 - baryon_fraction_) * cold;  // (16)
}

}  // namespace parallax::ic
