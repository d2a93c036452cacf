#pragma once

#include <vector>

#include "engine/particles/particles.hpp"

namespace parallax::fields {

/// Means over shells, in engine units. Shell i holds the modes with i + 1 <= |k| / k_f < i + 2,
/// where k_f is 2 pi over the longest side. `modes` counts k and -k as two.
struct PowerSpectrum {
  std::vector<double> k, power, modes;
  double shot_noise = 0;  ///< Already subtracted from `power`.
};

/// The spectrum of the mass in a periodic frame, up to the Nyquist frequency of a mesh with `cells`
/// along the longest side. Two interlaced meshes cancel the odd aliases,
/// and the window is divided out. Throws InputError as `density_cells` does, and for no mass.
PowerSpectrum measure_power(const Particles& particles, int cells);

}  // namespace parallax::fields
