#pragma once

#include <numbers>

#include "engine/exec/math.hpp"

namespace parallax::ic {

/// Series without calls or branches, which a CPU can vectorise. They are good to about 2e-7.
struct PolynomialMath {
  /// For a normal x > 0: 2 atanh((m - 1) / (m + 1)) of a mantissa m near one.
  PARALLAX_KERNEL static float log(float x) {
    constexpr std::int32_t kRootOfHalf = 0x3F3504F3;
    const auto bits = exec::bit_cast<std::int32_t>(x);
    const std::int32_t exponent = (bits - kRootOfHalf) >> 23;
    const auto mantissa = exec::bit_cast<float>(bits - exponent * (1 << 23));
    const float s = (mantissa - 1) / (mantissa + 1);
    return exec::fma(static_cast<float>(exponent), std::numbers::ln2_v<float>,
                     s * exec::polynomial(s * s, 2, 2.0F / 3, 2.0F / 5, 2.0F / 7, 2.0F / 9));
  }

  /// These two take angles of a few turns at most.
  PARALLAX_KERNEL static float sin(float x) {
    const auto [r, sign] = reduced(x);
    return sign * r *
           exec::polynomial(r * r, 1, -1.0F / 6, 1.0F / 120, -1.0F / 5040, 1.0F / 362880,
                            -1.0F / 39916800, 1.0F / 6227020800.0F);
  }
  PARALLAX_KERNEL static float cos(float x) {
    const auto [r, sign] = reduced(x);
    return sign * exec::polynomial(r * r, 1, -1.0F / 2, 1.0F / 24, -1.0F / 720, 1.0F / 40320,
                                   -1.0F / 3628800, 1.0F / 479001600);
  }

 private:
  struct Reduced {
    float angle, sign;
  };

  /// Takes away the nearest number of half turns.
  PARALLAX_KERNEL static Reduced reduced(float x) {
    constexpr float kPi = std::numbers::pi_v<float>;
    constexpr auto kRestOfPi = static_cast<float>(std::numbers::pi - kPi);
    const float halves = exec::round(x * std::numbers::inv_pi_v<float>);
    return {exec::fma(halves, -kRestOfPi, exec::fma(halves, -kPi, x)),
            static_cast<int>(halves) % 2 == 0 ? 1.0F : -1.0F};
  }
};

}  // namespace parallax::ic
