#include "suites/harness/measures/power_spectrum.hpp"

#include <fftw3.h>

#include <algorithm>
#include <complex>
#include <memory>
#include <numbers>
#include <numeric>
#include <utility>

#include "suites/harness/measures/particles.hpp"
#include "suites/harness/memory/reordering.hpp"
#include "suites/harness/memory/spill.hpp"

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
    cells[0] = wrapped_cell(std::floor(coordinate) - 1, mesh);
    for (int i = 1; i < 4; ++i)
      cells[i] = std::cmp_less(cells[i - 1] + 1, mesh) ? cells[i - 1] + 1 : 0;
  }

  std::array<std::size_t, 4> cells{};
  std::array<double, 4> weights{};
};

using Plan = std::unique_ptr<fftw_plan_s, decltype(&fftw_destroy_plan)>;

// The mesh may not fit into memory, so the threads share the work of one plane after another. No
// sum depends on their number.
constexpr int kLeastThreadedMesh = 128;

/// The particles in the order of the mesh's planes, and of strips of rows within each. A plane has
/// one strip or an even number, and strips that are two apart lay no mass on the same cell.
struct Strips {
  Strips(const io::ParticleArrays& particles, double box, int mesh)
      : in_plane(std::max(mesh / 16 * 2, 1)),
        starts(static_cast<std::size_t>(mesh) * in_plane + 1) {
    std::vector<std::uint64_t> strips(particles.coordinates.size());
    for (std::size_t i = 0; i < strips.size(); ++i) {
      const auto cell = [&](int axis) {
        return wrapped_cell(particles.coordinates[i][axis] / box * mesh, mesh);
      };
      strips[i] = cell(0) * in_plane + cell(1) * in_plane / mesh;
      ++starts[strips[i] + 1];
    }
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    const auto order = memory::Reordering::sorting(strips);
    coordinates = order(particles.coordinates);
    masses = order(particles.masses);
  }

  int in_plane;
  std::vector<std::size_t> starts;
  decltype(io::ParticleArrays::coordinates) coordinates;
  decltype(io::ParticleArrays::masses) masses;
};

/// The transform of the mass on a mesh: plane by plane, and across the planes for one y at a time.
class TransformedMass {
 public:
  /// The particles are moved by `shift` cells along each axis.
  TransformedMass(const Strips& particles, double box, int mesh, double shift)
      : mesh_(mesh),
        row_(mesh / 2 + 1),
        planes_(static_cast<std::size_t>(mesh) * mesh * row_),
        slice_(static_cast<std::size_t>(mesh) * row_),
        of_row_(fftw_plan_dft_r2c_1d(mesh, *of(slice_), of(slice_), FFTW_ESTIMATE),
                fftw_destroy_plan),
        of_column_(fftw_plan_many_dft(1, &mesh_, 1, of(slice_), nullptr, row_, 1, of(slice_),
                                      nullptr, row_, 1, FFTW_FORWARD, FFTW_ESTIMATE),
                   fftw_destroy_plan) {
    for (int half = 0; half < 2 * mesh; ++half) {
      const std::size_t* const starts =
          particles.starts.data() + std::ptrdiff_t{half / 2} * particles.in_plane;
#pragma omp parallel for schedule(dynamic) if (mesh >= kLeastThreadedMesh)
      for (int strip = half % 2; strip < particles.in_plane; strip += 2) {
        for (std::size_t i = starts[strip]; i < starts[strip + 1]; ++i)
          deposit(particles.coordinates[i], particles.masses[i], box, shift);
      }
    }
    for (std::size_t first = 0; first < planes_.size(); first += slice_.size()) {
#pragma omp parallel for if (mesh >= kLeastThreadedMesh)
      for (int y = 0; y < mesh; ++y) {
        fftw_complex* const row = of(planes_) + first + std::ptrdiff_t{y} * row_;
        fftw_execute_dft_r2c(of_row_.get(), *row, row);
      }
      transform_columns(of(planes_) + first);
    }
  }

  /// Makes the modes with this index along y the current ones.
  void turn_to(int y) {
#pragma omp parallel for if (mesh_ >= kLeastThreadedMesh)
    for (std::ptrdiff_t x = 0; x < mesh_; ++x) {
      memory::note_jump();
      std::copy_n(&planes_[(x * mesh_ + y) * row_], row_, &slice_[x * row_]);
    }
    transform_columns(of(slice_));
  }

  /// The index counts through z, and then x.
  std::complex<double> operator[](std::size_t index) const { return slice_[index]; }

 private:
  static fftw_complex* of(Modes& modes) { return reinterpret_cast<fftw_complex*>(modes.data()); }

  void deposit(const std::array<double, 3>& place, double mass, double box, double shift) {
    const auto along = [&](int axis) { return Stencil(place[axis] / box * mesh_ + shift, mesh_); };
    const Stencil x = along(0), y = along(1), z = along(2);
    for (int i = 0; i < 4; ++i) {
      for (int j = 0; j < 4; ++j) {
        auto* row = reinterpret_cast<double*>(&planes_[(x.cells[i] * mesh_ + y.cells[j]) * row_]);
        const double share = mass * x.weights[i] * y.weights[j];
        for (int k = 0; k < 4; ++k) row[z.cells[k]] += share * z.weights[k];
      }
    }
  }

  void transform_columns(fftw_complex* plane) const {
#pragma omp parallel for if (mesh_ >= kLeastThreadedMesh)
    for (int z = 0; z < row_; ++z) fftw_execute_dft(of_column_.get(), plane + z, plane + z);
  }

  int mesh_, row_;
  Modes planes_, slice_;
  Plan of_row_, of_column_;
};

/// Averages power(harmonics, index in the slice) over each shell. `turn_to(y)` precedes each slice.
template <class Turn, class Power>
PowerSpectrum average_over_shells(double box, int mesh, const Turn& turn_to, const Power& power) {
  struct Sum {
    double modes, k, power;
  };
  const int half = mesh / 2;
  const std::size_t shells = half - 1;
  std::vector<Sum> by_x(mesh * shells);
  for (int y = 0; y < mesh; ++y) {
    turn_to(y);
#pragma omp parallel for schedule(static, 4) if (mesh >= kLeastThreadedMesh)
    for (int x = 0; x < mesh; ++x) {
      for (int z = 0; z <= half; ++z) {
        const Harmonics n{x > half ? x - mesh : x, y > half ? y - mesh : y, z};
        const double length = std::sqrt(n[0] * n[0] + n[1] * n[1] + n[2] * n[2]);
        if (length >= half) break;
        if (length < 1) continue;
        const double copies = z > 0 ? 2 : 1;  // A real transform stores one of k and -k.
        Sum& sum = by_x[x * shells + static_cast<std::size_t>(length) - 1];
        sum.modes += copies;
        sum.k += copies * 2 * std::numbers::pi * length / box;
        sum.power += copies * power(n, x * (shells + 2) + z);
      }
    }
  }
  PowerSpectrum means;
  for (std::size_t shell = 0; shell < shells; ++shell) {
    Sum sum{};
    for (std::size_t i = shell; i < by_x.size(); i += shells)
      sum = {sum.modes + by_x[i].modes, sum.k + by_x[i].k, sum.power + by_x[i].power};
    means.k.push_back(sum.k / sum.modes);
    means.power.push_back(sum.power / sum.modes);
  }
  return means;
}

}  // namespace

PowerSpectrum PowerSpectrum::below(int harmonic) const {
  const long shells = std::clamp<long>(harmonic - 1, 0, std::ssize(k));
  return {{k.begin(), k.begin() + shells}, {power.begin(), power.begin() + shells}};
}

PowerSpectrum measure_spectrum(const io::ParticleSet& snapshot, int mesh) {
  const double box = cube_side(snapshot);
  const Strips particles(snapshot.particles, box, mesh);
  const double total_mass = std::accumulate(particles.masses.begin(), particles.masses.end(), 0.0);
  TransformedMass plain(particles, box, mesh, 0);
  TransformedMass shifted(particles, box, mesh, 0.5);

  const double half_cell_phase = std::numbers::pi / mesh;
  std::vector<double> window(mesh / 2 + 1, 1);
  for (int n = 1; n <= mesh / 2; ++n) {
    window[n] = std::pow(std::sin(n * half_cell_phase) / (n * half_cell_phase), 4);
  }
  std::vector<std::complex<double>> phases;  // By the sum of the harmonics, from -mesh on.
  for (int n = -mesh; n < 2 * mesh; ++n) phases.push_back(std::polar(1.0, half_cell_phase * n));
  const auto turn_to = [&](int y) {
    plain.turn_to(y);
    shifted.turn_to(y);
  };
  return average_over_shells(box, mesh, turn_to, [&](const Harmonics& n, std::size_t index) {
    // The odd aliases of the two meshes have opposite signs.
    const std::complex<double> mode =
        (plain[index] + shifted[index] * phases[mesh + n[0] + n[1] + n[2]]) /
        (2 * total_mass * window[std::abs(n[0])] * window[std::abs(n[1])] * window[n[2]]);
    return box * box * box * std::norm(mode);
  });
}

PowerSpectrum bin_spectrum(const std::function<double(double)>& power, double box, int mesh) {
  std::vector<double> by_squared_length(mesh * mesh / 4);
  for (std::size_t squared = 1; squared < by_squared_length.size(); ++squared) {
    by_squared_length[squared] = power(2 * std::numbers::pi * std::sqrt(squared) / box);
  }
  return average_over_shells(
      box, mesh, [](int) {},
      [&](const Harmonics& n, std::size_t) {
        return by_squared_length[n[0] * n[0] + n[1] * n[1] + n[2] * n[2]];
      });
}

}  // namespace parallax::suites
