#pragma once

#include <numbers>

#include "engine/ic/band.hpp"
#include "engine/ic/linear_spectrum.hpp"
#include "engine/ic/polynomial_math.hpp"
#include "engine/particles/random.hpp"

namespace parallax::ic {

/// The modes of a real field with unit power. Each depends on the seed and its own wave vector
/// alone, so fields of different support share their large scales.
template <class Math>
struct WhiteNoise {
  std::uint64_t seed;
  bool fixed_amplitudes;

  /// The parts come apart, since a loop that holds a Complex is not vectorised.
  PARALLAX_KERNEL void read(const Vec3i& n, float& re, float& im) const {
    const int leading = n.z != 0 ? n.z : n.y != 0 ? n.y : n.x;
    const int sign = leading < 0 ? -1 : 1;
    const Vec3<std::uint32_t> address = (n * sign).as<std::uint32_t>();
    const philox4x32_ctr_t bits = random_words(seed, {{address.x, address.y, address.z, 0}});
    const float phase = static_cast<float>(bits.v[0]) * (0x1p-31F * std::numbers::pi_v<float>);
    const float uniform = (static_cast<float>(bits.v[1]) + 0.5F) * 0x1p-32F;
    const float modulus = fixed_amplitudes ? 1 : exec::sqrt(exec::abs(Math::log(uniform)));
    re = Math::cos(phase) * modulus;
    im = Math::sin(phase) * modulus * static_cast<float>(sign);
  }

  PARALLAX_KERNEL exec::Complex operator()(const Vec3i& n) const {
    exec::Complex mode{};
    read(n, mode.re, mode.im);
    return mode;
  }
};

template <class Math>
struct DensityModes {
  WhiteNoise<Math> noise;
  exec::View<const float> amplitude;  ///< By squared wave number.

  [[nodiscard]] PARALLAX_KERNEL float amplitude_of(const Vec3i& n) const {
    return amplitude[n.x * n.x + n.y * n.y + n.z * n.z];
  }

  PARALLAX_KERNEL void read(const Vec3i& n, float& re, float& im) const {
    noise.read(n, re, im);
    re *= amplitude_of(n);
    im *= amplitude_of(n);
  }

  PARALLAX_KERNEL exec::Complex operator()(const Vec3i& n) const {
    return noise(n) * amplitude_of(n);
  }
};

/// The linear density contrast at the start. Its modes are drawn whenever they are needed.
class LinearDensity {
 public:
  /// The recipe must have its `max_mode`.
  LinearDensity(const Recipe& recipe, const LinearSpectrum& spectrum);

  [[nodiscard]] int highest() const { return highest_; }

  /// For a patch, which draws every mode many times. They are those of `band`, to rounding.
  [[nodiscard]] DensityModes<PolynomialMath> plane(int /*y*/) const {
    return {{modes_.noise.seed, modes_.noise.fixed_amplitudes}, modes_.amplitude};
  }

  /// The modes up to a wave number of at most `highest()`.
  [[nodiscard]] Band band(int up_to) const;

 private:
  int highest_;
  exec::Buffer<float> amplitudes_;
  DensityModes<exec::FastMath> modes_;
};

}  // namespace parallax::ic
