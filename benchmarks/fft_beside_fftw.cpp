#include <fftw3-mpi.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <memory>
#include <random>

#include "base/errors.hpp"
#include "base/log.hpp"
#include "engine/domain/fft.hpp"

// Checks the distributed transform against FFTW-MPI, and times both. FFTW gets its best case: in
// place, with a measured plan, and the modes left transposed.
namespace parallax::benchmarks {
namespace {

constexpr int kRepeats = 9;
constexpr int kComparedModes = 4096;
constexpr double kRoundingLimit = 4e-6;  // Of the rms mode: 15 ulp for each of the two transforms.

void fill_plane(int x, int side, Index row, float* plane) {
  std::mt19937 random(x);
  std::normal_distribution<float> normal;
  for (int y = 0; y < side; ++y)
    std::generate_n(plane + y * row, side, [&] { return normal(random); });
}

class OwnTransform {
 public:
  explicit OwnTransform(int side) : fft_(splat(side)), mesh_(fft_.floats()) {}

  void fill() {
    const auto& [cells, first, layout] = fft_.cells();
    std::vector<float> values(mesh_.size());
    for (int x = 0; x < layout.cells.x; ++x)
      fill_plane(first.x + x, cells.x, layout.row, &values[layout.cell(x, 0, 0)]);
    exec::upload<float>(values, mesh_.view());
  }
  void forward() { fft_.forward(mesh_.view()); }
  void inverse() { fft_.inverse(mesh_.view()); }

  /// The mode at `at`, or zero if another rank holds it.
  exec::Complex mode(Vec3i at) {
    const auto& [cells, first, layout] = fft_.modes();
    at.y -= first.y;
    if (at.y < 0 || at.y >= layout.cells.y) return {};
    return exec::download(
        mesh_.view().as<exec::Complex>().part(layout.mode(at.x, at.y, at.z), 1))[0];
  }

 private:
  domain::Fft fft_;
  exec::Buffer<float> mesh_;
};

class FftwTransform {
 public:
  explicit FftwTransform(int side)
      : side_(side),
        modes_(fftwf_alloc_complex(fftwf_mpi_local_size_3d_transposed(
                   side, side, side / 2 + 1, MPI_COMM_WORLD, &planes_, &first_plane_, &rows_,
                   &first_row_)),
               fftwf_free),
        forward_(fftwf_mpi_plan_dft_r2c_3d(side, side, side, cells(), modes_.get(), MPI_COMM_WORLD,
                                           FFTW_MEASURE | FFTW_MPI_TRANSPOSED_OUT),
                 fftwf_destroy_plan),
        inverse_(fftwf_mpi_plan_dft_c2r_3d(side, side, side, modes_.get(), cells(), MPI_COMM_WORLD,
                                           FFTW_MEASURE | FFTW_MPI_TRANSPOSED_IN),
                 fftwf_destroy_plan) {}

  void fill() {
    for (int x = 0; x < planes_; ++x)
      fill_plane(static_cast<int>(first_plane_) + x, side_, side_ + 2,
                 cells() + Index{x} * side_ * (side_ + 2));
  }
  void forward() { fftwf_execute(forward_.get()); }
  void inverse() { fftwf_execute(inverse_.get()); }

  exec::Complex mode(Vec3i at) {
    const Index row = at.y - first_row_;
    if (row < 0 || row >= rows_) return {};
    const float* value = modes_.get()[(row * side_ + at.x) * (side_ / 2 + 1) + at.z];
    return {value[0], value[1]};
  }

 private:
  using Plan = std::unique_ptr<fftwf_plan_s, decltype(&fftwf_destroy_plan)>;

  float* cells() { return reinterpret_cast<float*>(modes_.get()); }

  int side_;
  std::ptrdiff_t planes_ = 0, first_plane_ = 0, rows_ = 0, first_row_ = 0;
  std::unique_ptr<fftwf_complex, decltype(&fftwf_free)> modes_;
  Plan forward_, inverse_;
};

/// The largest difference of a mode, over the rms.
double difference(OwnTransform& own, FftwTransform& fftw, int side) {
  own.fill();
  fftw.fill();
  own.forward();
  fftw.forward();
  std::mt19937 random(1);
  const auto below = [&](int end) { return static_cast<int>(random() % end); };
  std::vector<double> parts;
  for (int i = 0; i < kComparedModes; ++i) {
    const Vec3i at{below(side), below(side), below(side / 2 + 1)};
    const exec::Complex apart = own.mode(at) - fftw.mode(at);
    parts.insert(parts.end(), {apart.re, apart.im});
  }
  domain::add_up(parts);
  double largest = 0;
  for (const double part : parts)
    largest = std::isnan(part) ? HUGE_VAL : std::max(largest, std::abs(part));
  return largest / std::pow(side, 1.5);
}

template <class Transform>
double seconds_there_and_back(Transform& transform) {
  transform.fill();
  domain::meet();
  const Stopwatch stopwatch;
  transform.forward();
  transform.inverse();
  return domain::greatest(stopwatch.seconds());
}

int compare(int side) {
  if (domain::alone() || side < 2 || side % 2 != 0)
    throw InputError(
        "usage: mpirun -n RANKS parallax-benchmark-fft EVEN_SIDE, on two ranks or more");
  exec::share_node(domain::place().rank_on_node, domain::place().sharing_cores);
  fftwf_mpi_init();
  OwnTransform own(side);
  FftwTransform fftw(side);
  const double apart = difference(own, fftw, side);
  std::vector<double> own_seconds, fftw_seconds;
  for (int repeat = 0; repeat < kRepeats; ++repeat) {
    own_seconds.push_back(seconds_there_and_back(own));
    fftw_seconds.push_back(seconds_there_and_back(fftw));
  }
  std::ranges::sort(own_seconds);
  std::ranges::sort(fftw_seconds);
  logging::info(
      "{}^3 on {} ranks, there and back: {:.3g} ms, FFTW-MPI {:.3g} ms; modes differ by {:.2g} of "
      "their rms",
      side, domain::ranks(), 1e3 * own_seconds[kRepeats / 2], 1e3 * fftw_seconds[kRepeats / 2],
      apart);
  return apart < kRoundingLimit ? kExitPassed : kExitFailed;
}

}  // namespace
}  // namespace parallax::benchmarks

int main(int argc, char** argv) {
  return parallax::domain::run_together(
      [&] { return parallax::benchmarks::compare(argc == 2 ? std::atoi(argv[1]) : 0); });
}
