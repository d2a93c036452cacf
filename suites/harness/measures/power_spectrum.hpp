#pragma once

#include <functional>
#include <vector>

#include "base/io/particle_arrays.hpp"

namespace parallax::suites {

/// Averages over shells of modes. Shell i holds those with i + 1 <= |k| / k_fundamental < i + 2.
/// Lengths are in the unit of the box.
struct PowerSpectrum {
  std::vector<double> k;
  std::vector<double> power;

  /// The shells whose modes all lie below `harmonic` times the fundamental wavenumber.
  [[nodiscard]] PowerSpectrum below(int harmonic) const;
};

/// The matter spectrum up to the Nyquist frequency of a mesh with `mesh` cells a side, from cubic
/// assignment to two interlaced meshes, with the window divided out. Shot noise is left in.
PowerSpectrum measure_spectrum(const io::ParticleSet& snapshot, int mesh);

/// `power` averaged over the very modes that `measure_spectrum` uses.
PowerSpectrum bin_spectrum(const std::function<double(double)>& power, double box, int mesh);

}  // namespace parallax::suites
