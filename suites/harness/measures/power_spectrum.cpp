#include "suites/harness/measures/power_spectrum.hpp"

#include <fftw3.h>

#include <algorithm>
#include <complex>
#include <numbers>
#include <numeric>

#include "suites/harness/measures/particles.hpp"

namespace parallax::suites {
namespace {

using Harmonics = std::array<int, 3>;
using Modes = std::vector<std::complex<double>>;

/// The four cells along one axis that share a particle, by the cubic B-spline.
struct Stencil {
  Stencil(double coordinate, int mesh) {
    const double t = coordinate - std::floor(coordinate);
    const double s = 1 - t;
    weights = {s * s * s / 6, 2.0 / 3 + t * t * (t / 2 - 1), 2.0 / 3 + s * s * (s / 2 - 1),
               t * t * t / 6};
    for (int i = 0; i < 4; ++i) cells[i] = wrapped_cell(std::floor(coordinate) + i - 1, mesh);
  }

  std::array<std::size_t, 4> cells{};
  std::array<double, 4> weights{};
};

/// The transform of the mass on a mesh, with the particles moved by `shift` cells along each axis.
Modes transformed_mass(const io::ParticleArrays& particles, double box, int mesh, double shift) {
  const std::size_t row_length = 2 * (mesh / 2 + 1);
  Modes modes(row_length / 2 * mesh * mesh);
  auto* mass = reinterpret_cast<double*>(modes.data());
  for (std::size_t particle = 0; particle < particles.size(); ++particle) {
    const auto along = [&](int axis) {
      return Stencil(particles.coordinates[particle][axis] / box * mesh + shift, mesh);
    };
    const Stencil x = along(0), y = along(1), z = along(2);
    for (int i = 0; i < 4; ++i) {
      for (int j = 0; j < 4; ++j) {
        double* row = mass + (x.cells[i] * mesh + y.cells[j]) * row_length;
        const double share = particles.masses[particle] * x.weights[i] * y.weights[j];
        for (int k = 0; k < 4; ++k) row[z.cells[k]] += share * z.weights[k];
      }
    }
  }
  fftw_plan plan = fftw_plan_dft_r2c_3d(
      mesh, mesh, mesh, mass, reinterpret_cast<fftw_complex*>(modes.data()), FFTW_ESTIMATE);
  fftw_execute(plan);
  fftw_destroy_plan(plan);
  return modes;
}

/// Averages power(harmonics, k, index into Modes) over each shell.
template <class Power>
PowerSpectrum average_over_shells(double box, int mesh, const Power& power) {
  const int half = mesh / 2;
  PowerSpectrum sums{std::vector<double>(half - 1), std::vector<double>(half - 1)};
  std::vector<double> counts(half - 1);
  std::size_t index = 0;
  for (int x = 0; x < mesh; ++x) {
    for (int y = 0; y < mesh; ++y) {
      for (int z = 0; z <= half; ++z, ++index) {
        const Harmonics n{x > half ? x - mesh : x, y > half ? y - mesh : y, z};
        const double length = std::sqrt(n[0] * n[0] + n[1] * n[1] + n[2] * n[2]);
        if (length < 1 || length >= half) continue;
        const auto shell = static_cast<std::size_t>(length) - 1;
        const double k = 2 * std::numbers::pi * length / box;
        const double copies = z > 0 ? 2 : 1;  // A real transform stores one of k and -k.
        counts[shell] += copies;
        sums.k[shell] += copies * k;
        sums.power[shell] += copies * power(n, k, index);
      }
    }
  }
  for (std::size_t shell = 0; shell < counts.size(); ++shell) {
    sums.k[shell] /= counts[shell];
    sums.power[shell] /= counts[shell];
  }
  return sums;
}

}  // namespace

PowerSpectrum PowerSpectrum::below(int harmonic) const {
  const long shells = std::clamp<long>(harmonic - 1, 0, std::ssize(k));
  return {{k.begin(), k.begin() + shells}, {power.begin(), power.begin() + shells}};
}

PowerSpectrum measure_spectrum(const io::ParticleSet& snapshot, int mesh) {
  const double box = cube_side(snapshot);
  const io::ParticleArrays& particles = snapshot.particles;
  const double total_mass = std::accumulate(particles.masses.begin(), particles.masses.end(), 0.0);
  const Modes plain = transformed_mass(particles, box, mesh, 0);
  const Modes shifted = transformed_mass(particles, box, mesh, 0.5);

  const double half_cell_phase = std::numbers::pi / mesh;
  std::vector<double> window(mesh / 2 + 1, 1);
  for (int n = 1; n <= mesh / 2; ++n) {
    window[n] = std::pow(std::sin(n * half_cell_phase) / (n * half_cell_phase), 4);
  }
  return average_over_shells(box, mesh, [&](const Harmonics& n, double, std::size_t index) {
    // The odd aliases of the two meshes have opposite signs.
    const std::complex<double> mode =
        (plain[index] + shifted[index] * std::polar(1.0, half_cell_phase * (n[0] + n[1] + n[2]))) /
        (2 * total_mass * window[std::abs(n[0])] * window[std::abs(n[1])] * window[n[2]]);
    return box * box * box * std::norm(mode);
  });
}

PowerSpectrum bin_spectrum(const std::function<double(double)>& power, double box, int mesh) {
  std::vector<double> by_squared_length(mesh * mesh / 4);
  for (std::size_t squared = 1; squared < by_squared_length.size(); ++squared) {
    by_squared_length[squared] = power(2 * std::numbers::pi * std::sqrt(squared) / box);
  }
  return average_over_shells(box, mesh, [&](const Harmonics& n, double, std::size_t) {
    return by_squared_length[n[0] * n[0] + n[1] * n[1] + n[2] * n[2]];
  });
}

}  // namespace parallax::suites
