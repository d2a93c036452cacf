#pragma once

#include <algorithm>

// The cubic-spline softening of Springel, Yoshida & White (2001), for a unit mass and G = 1.
namespace parallax::reference {

/// The distance beyond which a pair with these Plummer-equivalent softenings is Newtonian.
inline double spline_support(double softening, double other_softening) {
  return 2.8 * std::max(softening, other_softening);
}

/// The acceleration divided by the distance `r`.
inline double softened_force_factor(double r, double support) {
  if (r >= support) return 1 / (r * r * r);
  const double u = r / support;
  const double shape =
      u < 0.5 ? 32.0 / 3 + u * u * (32 * u - 192.0 / 5)
              : 64.0 / 3 + u * (-48 + u * (192.0 / 5 - 32.0 / 3 * u)) - 1 / (15 * u * u * u);
  return shape / (support * support * support);
}

inline double softened_potential(double r, double support) {
  if (r >= support) return -1 / r;
  const double u = r / support;
  const double shape = u < 0.5
                           ? -14.0 / 5 + u * u * (16.0 / 3 + u * u * (32.0 / 5 * u - 48.0 / 5))
                           : -16.0 / 5 + 1 / (15 * u) +
                                 u * u * (32.0 / 3 + u * (-16 + u * (48.0 / 5 - 32.0 / 15 * u)));
  return shape / support;
}

}  // namespace parallax::reference
