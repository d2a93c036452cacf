#pragma once

// Linear growth in a flat universe of matter and a cosmological constant, without radiation.
namespace parallax::reference {

/// H(a) / H_0.
double expansion_rate(double omega_m, double a);

/// The growing mode D(a), with D(1) = 1.
double growth_factor(double omega_m, double a);

/// f = dln D / dln a.
double growth_rate(double omega_m, double a);

}  // namespace parallax::reference
