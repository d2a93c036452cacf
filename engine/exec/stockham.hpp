#pragma once

#include "engine/exec/mesh_layout.hpp"
#include "engine/exec/view.hpp"

// The arithmetic of a mixed-radix Stockham transform of any length. Every form of the built-in FFT
// calls it, so they differ only in who does which butterfly, and have the same bits.
namespace parallax::exec {

/// A complex number, or one in each lane.
template <class Real>
struct alignas(sizeof(Real) == sizeof(float) ? alignof(Complex) : alignof(Real)) Waves {
  Real re, im;

  PARALLAX_KERNEL Waves operator+(const Waves& b) const { return {re + b.re, im + b.im}; }
  PARALLAX_KERNEL Waves operator-(const Waves& b) const { return {re - b.re, im - b.im}; }
  PARALLAX_KERNEL Waves operator*(const Complex& b) const {
    return {fma(re, b.re, im * -b.im), fma(re, b.im, im * b.re)};
  }
  [[nodiscard]] PARALLAX_KERNEL Waves times_i() const { return {-im, re}; }
};

/// Lines along one axis: line i starts at (i / inner) * outer_stride + (i % inner) * inner_stride.
struct Lines {
  Index count;
  Index inner;
  Index outer_stride;
  Index inner_stride;
  Index element_stride;
};

/// The work space of a line, whose elements alternate with those of kLines - 1 others.
template <class Wave, int kLines>
struct Interleaved {
  Wave* first;

  PARALLAX_KERNEL Wave& operator[](int i) const { return first[Index{i} * kLines]; }
};

/// Each pass reads `done` interleaved sequences from `from`, and splits each into `radix` shorter
/// ones in `to`.
template <class Wave, int kLines>
struct Stockham {
  View<const Complex> roots;
  Interleaved<Wave, kLines> from, to;
  int done = 1;

  [[nodiscard]] PARALLAX_KERNEL int length() const { return static_cast<int>(roots.size()); }

  /// Of the next pass. Fours come first, so `done` is a power of two as long as the radix is even.
  [[nodiscard]] PARALLAX_KERNEL int radix() const {
    const int twos = length() & -length();
    if (done < twos) return 2 * done < twos ? 4 : 2;
    int odd = 3;
    while (length() / done % odd != 0) odd += 2;
    return odd;
  }

  PARALLAX_KERNEL void end_pass(int radix) {
    const Interleaved<Wave, kLines> written = to;
    to = from;
    from = written;
    done *= radix;
  }

  /// Butterfly i of a pass of radix 4.
  PARALLAX_KERNEL void quarter(int i) const {
    const int part = length() >> 2;
    const int base = i & -done;
    const Wave even = from[i] + from[i + 2 * part], odd = from[i + part] + from[i + 3 * part];
    const Wave real = from[i] - from[i + 2 * part];
    const Wave imaginary = (from[i + part] - from[i + 3 * part]).times_i();
    const int first = 3 * base + i;
    to[first] = even + odd;
    to[first + done] = (real - imaginary) * roots[base];
    to[first + 2 * done] = (even - odd) * roots[2 * base];
    to[first + 3 * done] = (real + imaginary) * roots[3 * base];
  }

  /// Output k of butterfly base + q, in a pass of `part` butterflies of any radix. `base` is a
  /// multiple of `done`, and q is below that.
  PARALLAX_KERNEL void split(int radix, int part, int base, int q, int k) const {
    Wave sum = from[base + q];
    for (int j = 1, turn = 0; j < radix; ++j) {
      turn += turn + k < radix ? k : k - radix;
      sum = sum + from[base + q + j * part] * roots[turn * part];
    }
    to[radix * base + k * done + q] = sum * roots[base * k];
  }
};

}  // namespace parallax::exec
