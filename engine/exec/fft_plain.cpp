#include <algorithm>

#include "engine/exec/batch_transforms.hpp"
#include "engine/exec/real_transforms.hpp"

// A mixed-radix Stockham transform of any length.
namespace parallax::exec {
namespace {

constexpr Index kBatchElements = Index{1} << 17;

/// A CPU takes a line in each lane, with the operations that a device's thread does on one.
constexpr int kLinesAtOnce = kOffloads ? 1 : kLanes;

template <class Real>
struct Waves {
  Real re, im;

  PARALLAX_KERNEL Waves operator+(const Waves& b) const { return {re + b.re, im + b.im}; }
  PARALLAX_KERNEL Waves operator-(const Waves& b) const { return {re - b.re, im - b.im}; }
  PARALLAX_KERNEL Waves operator*(const Complex& b) const {
    return {fma(re, b.re, im * -b.im), fma(re, b.im, im * b.re)};
  }
  [[nodiscard]] PARALLAX_KERNEL Waves times_i() const { return {-im, re}; }
};

#if defined(PARALLAX_BACKEND_HOST)
using Wave = Waves<Floats>;
#else
using Wave = Waves<float>;
#endif

/// Lines along one axis: line i starts at (i / inner) * outer_stride + (i % inner) * inner_stride.
struct Lines {
  Index count;
  Index inner;
  Index outer_stride;
  Index inner_stride;
  Index element_stride;
};

struct TransformLines {
  static constexpr const char* kName = "plain transform";
  static constexpr Index kWork = 512;
  View<Complex> mesh;
  Lines lines;
  Index first_line;
  View<const Complex> roots;
  View<Wave> work;
  float sign;  ///< The inverse is the conjugate of the forward transform of the conjugate.

  struct Parts {
    float re[kLinesAtOnce], im[kLinesAtOnce];
  };

  PARALLAX_KERNEL void operator()(Index item) const {
    const int n = static_cast<int>(roots.size());
    Index starts[kLinesAtOnce];
    for (int k = 0; k < kLinesAtOnce; ++k) {
      const Index line = min(first_line + item * kLinesAtOnce + k, lines.count - 1);
      starts[k] = line / lines.inner * lines.outer_stride + line % lines.inner * lines.inner_stride;
    }
    const bool adjacent =
        starts[kLinesAtOnce - 1] - starts[0] == kLinesAtOnce - 1 && lines.inner_stride == 1;
    const View<Wave> first = work.part(2 * item * n, n);
    if (adjacent) {
      read<true>(starts, first);
      write<true>(transformed(first, work.part((2 * item + 1) * n, n)), starts);
    } else {
      read<false>(starts, first);
      write<false>(transformed(first, work.part((2 * item + 1) * n, n)), starts);
    }
  }

  template <bool kAdjacent>
  PARALLAX_KERNEL void read(const Index (&starts)[kLinesAtOnce], View<Wave> waves) const {
    for (Index i = 0; i < waves.size(); ++i) {
      Parts parts;
      for (int k = 0; k < kLinesAtOnce; ++k) {
        const Complex& value =
            mesh[(kAdjacent ? starts[0] + k : starts[k]) + i * lines.element_stride];
        parts.re[k] = value.re;
        parts.im[k] = value.im;
      }
      const auto wave = bit_cast<Wave>(parts);
      waves[i] = {wave.re, wave.im * sign};
    }
  }

  template <bool kAdjacent>
  PARALLAX_KERNEL void write(View<Wave> waves, const Index (&starts)[kLinesAtOnce]) const {
    for (Index i = 0; i < waves.size(); ++i) {
      const auto parts = bit_cast<Parts>(Wave{waves[i].re, waves[i].im * sign});
      for (int k = 0; k < kLinesAtOnce; ++k) {
        Complex& value = mesh[(kAdjacent ? starts[0] + k : starts[k]) + i * lines.element_stride];
        value.re = parts.re[k];
        value.im = parts.im[k];
      }
    }
  }

  /// Returns whichever of the two holds the result.
  [[nodiscard]] PARALLAX_KERNEL View<Wave> transformed(View<Wave> from, View<Wave> to) const {
    const int n = static_cast<int>(roots.size());
    for (int done = 1, radix = 0; done < n; done *= radix) {
      radix = n / done % 4 == 0 ? 4 : 2;
      while (n / done % radix != 0) ++radix;
      if (radix == 4) {
        quarter(from, to, done);
      } else {
        split(from, to, done, radix);
      }
      const View<Wave> written = to;
      to = from;
      from = written;
    }
    return from;
  }

  /// `from` holds `done` interleaved sequences; each becomes `radix` shorter ones.
  PARALLAX_KERNEL void split(View<Wave> from, View<Wave> to, int done, int radix) const {
    const int n = static_cast<int>(roots.size());
    const int part = n / radix;
    for (int base = 0; base < part; base += done) {
      for (int k = 0; k < radix; ++k) {
        for (int q = 0; q < done; ++q) {
          Wave sum = from[base + q];
          for (int j = 1, turn = 0; j < radix; ++j) {
            turn += turn + k < radix ? k : k - radix;
            sum = sum + from[base + q + j * part] * roots[turn * part];
          }
          to[radix * base + k * done + q] = sum * roots[base * k];
        }
      }
    }
  }

  PARALLAX_KERNEL void quarter(View<Wave> from, View<Wave> to, int done) const {
    const int part = static_cast<int>(roots.size()) / 4;
    for (int i = 0; i < part; ++i) {
      const int base = i & -done;  // Fours are split off first, so `done` is a power of two.
      const Wave even = from[i] + from[i + 2 * part], odd = from[i + part] + from[i + 3 * part];
      const Wave real = from[i] - from[i + 2 * part];
      const Wave imaginary = (from[i + part] - from[i + 3 * part]).times_i();
      const int first = 3 * base + i;
      to[first] = even + odd;
      to[first + done] = (real - imaginary) * roots[base];
      to[first + 2 * done] = (even - odd) * roots[2 * base];
      to[first + 3 * done] = (real + imaginary) * roots[3 * base];
    }
  }
};

void transform(View<Complex> mesh, const Lines& lines, const Buffer<Complex>& roots,
               Direction direction) {
  const Index items = divide_up(lines.count, kLinesAtOnce);
  const Index batch = std::clamp<Index>(kBatchElements / (kLinesAtOnce * roots.size()), 1, items);
  const Scratch<Wave> work(2 * batch * roots.size());
  for (Index first = 0; first < items; first += batch) {
    launch(std::min(batch, items - first),
           TransformLines{mesh, lines, first * kLinesAtOnce, roots.view(), work.view(),
                          direction == Direction::kInverse ? -1.0F : 1.0F});
  }
}

class PlainTransforms : public BatchTransforms {
 public:
  PlainTransforms(const MeshLayout& planes, const MeshLayout& columns)
      : planes_(planes),
        columns_(columns),
        x_roots_(roots_of_unity(columns.cells.x)),
        y_roots_(roots_of_unity(planes.cells.y)),
        z_roots_(roots_of_unity(planes.cells.z / 2)) {}

  void planes(View<Complex> mesh, Direction direction) override {
    const Vec3i n = planes_.cells;
    const Index half = n.z / 2;
    const Index row = planes_.row / 2;
    const Index plane = planes_.plane / 2;
    transform(mesh, {planes_.rows(), n.y, plane, row, 1}, z_roots_, direction);
    transform(mesh, {n.x * half, half, plane, 1, row}, y_roots_, direction);
  }

  void columns(View<Complex> mesh, Direction direction) override {
    const Index modes = columns_.cells.z / 2 + 1;
    transform(mesh, {columns_.cells.y * modes, modes, columns_.row / 2, 1, columns_.plane / 2},
              x_roots_, direction);
  }

 private:
  MeshLayout planes_, columns_;
  Buffer<Complex> x_roots_, y_roots_, z_roots_;
};

}  // namespace

std::unique_ptr<BatchTransforms> plain_transforms(const MeshLayout& planes,
                                                  const MeshLayout& columns) {
  return std::make_unique<PlainTransforms>(planes, columns);
}

}  // namespace parallax::exec
