#pragma once

#include <cmath>
#include <cstdint>
#include <type_traits>

#include "engine/exec/lanes.hpp"

namespace parallax::exec {

template <class T>
PARALLAX_KERNEL T min(T a, T b) {
  return a < b ? a : b;
}
template <class T>
PARALLAX_KERNEL T max(T a, T b) {
  return a > b ? a : b;
}
template <class To, class From>
PARALLAX_KERNEL To bit_cast(const From& value) {
  return __builtin_bit_cast(To, value);
}

PARALLAX_KERNEL float fma(float a, float b, float c) { return __builtin_fmaf(a, b, c); }

/// As `min` and `max`, where neither a NaN nor the sign of a zero matters: one instruction on an
/// NVIDIA GPU, where those take two.
template <class Real>
PARALLAX_KERNEL Real smaller(Real a, Real b) {
  if constexpr (kWarps && std::is_same_v<Real, float>) {
    return __builtin_fminf(a, b);
  } else {
    return min(a, b);
  }
}
template <class Real>
PARALLAX_KERNEL Real larger(Real a, Real b) {
  if constexpr (kWarps && std::is_same_v<Real, float>) {
    return __builtin_fmaxf(a, b);
  } else {
    return max(a, b);
  }
}

PARALLAX_KERNEL float abs(float x) { return __builtin_fabsf(x); }
PARALLAX_KERNEL float sqrt(float x) { return __builtin_sqrtf(x); }
PARALLAX_KERNEL double sqrt(double x) { return __builtin_sqrt(x); }
PARALLAX_KERNEL float round(float x) { return __builtin_rintf(x); }
PARALLAX_KERNEL double floor(double x) { return __builtin_floor(x); }

#if defined(__CUDA_ARCH__)
PARALLAX_KERNEL int lowest_bit(std::uint32_t x) { return __ffs(x) - 1; }
PARALLAX_KERNEL int highest_bit(std::uint64_t x) { return 63 - __clzll(x); }
PARALLAX_KERNEL int count_bits(std::uint32_t x) { return __popc(x); }
#else
PARALLAX_KERNEL int lowest_bit(std::uint32_t x) { return __builtin_ctz(x); }
PARALLAX_KERNEL int highest_bit(std::uint64_t x) { return 63 - __builtin_clzll(x); }
PARALLAX_KERNEL int count_bits(std::uint32_t x) { return __builtin_popcount(x); }
#endif

/// How often x must be halved to be at most 1. It reads the exponent, since a CPU would mispredict
/// the end of a loop.
PARALLAX_KERNEL int halvings(float x) {
  return x > 1 ? ((bit_cast<std::int32_t>(x) - 1) >> 23) - 126 : 0;
}

/// With coefficients from the constant one up.
template <class Real, class... Rest>
PARALLAX_KERNEL Real polynomial(Real x, float first, Rest... rest) {
  if constexpr (sizeof...(rest) == 0) {
    return constant<Real>(first);
  } else {
    return fma(polynomial(x, rest...), x, constant<Real>(first));
  }
}

inline constexpr float kLargestFloat = 3.4028234e38F;

/// The maths policy of exact mode, which uses IEEE operations alone.
struct ExactMath {
  static constexpr bool kExact = true;

  template <class Real>
  PARALLAX_KERNEL static Real rsqrt(Real x) {
    return 1 / sqrt(x);
  }

  /// x^(-3/2) + addend.
  template <class Real>
  PARALLAX_KERNEL static Real add_inverse_cube(Real x, Real addend) {
    const Real root = rsqrt(x);
    return fma(root * root, root, addend);
  }
};

/// The maths policy that may approximate, by a few units in the last place.
struct FastMath {
  static constexpr bool kExact = false;

  PARALLAX_KERNEL static float rsqrt(float x) {
#if defined(PARALLAX_VIRTUAL_DEVICE)
    // A GPU's estimate is within 2 ulp. Without such noise the virtual device would share the CPU's
    // rounding, and a comparison that is too tight would first fail on a user's GPU.
    const std::uint32_t hash = bit_cast<std::uint32_t>(x) * 0x9E3779B1U;
    return bit_cast<float>(bit_cast<std::uint32_t>(1 / sqrt(x)) + (hash >> 16) * 5 / 65536 - 2);
#elif defined(__CUDA_ARCH__)
    float root;
    asm("rsqrt.approx.ftz.f32 %0, %1;" : "=f"(root) : "f"(x));
    return root;
#elif defined(__NVPTX__) && defined(__clang__)
    return __nvvm_rsqrt_approx_ftz_f(x);
#elif defined(__AMDGCN__)
    return __builtin_amdgcn_rsqf(x);
#elif defined(PARALLAX_HAS_VECTOR_MATH) && !defined(__SPIR__)
#pragma float_control(precise, off)
    return 1 / __builtin_sqrtf(x);  // An estimate and a Newton step.
#else
    return 1 / sqrt(x);
#endif
  }

  template <FloatVector Lanes>
  PARALLAX_KERNEL static Lanes rsqrt(Lanes x) {
#if defined(PARALLAX_HAS_VECTOR_MATH) && defined(PARALLAX_BACKEND_HOST)
#pragma float_control(precise, off)
    return 1 / __builtin_elementwise_sqrt(x);
#else
    return 1 / sqrt(x);
#endif
  }

  template <class Real>
  PARALLAX_KERNEL static Real add_inverse_cube(Real x, Real addend) {
    const Real root = rsqrt(x);
    return fma(root * root, root, addend);
  }
#if defined(PARALLAX_HAS_AVX512)
  // A Newton step on the cube takes one product less than on the root. Products set the pace, so
  // 3x / 2 comes from a sum and a change of the exponent.
  PARALLAX_KERNEL static WideFloats add_inverse_cube(WideFloats x, WideFloats addend) {
    const WideFloats start = _mm512_rsqrt14_ps(x);
    const WideFloats square = start * start;
    const WideFloats half = bit_cast<WideFloats>(bit_cast<WideInts>(x) - (1 << 23));
    return fma(square * start, fma(-(x + half), square, constant<WideFloats>(2.5F)), addend);
  }
#endif

  PARALLAX_KERNEL static float log(float x) { return ::logf(x); }
  PARALLAX_KERNEL static float sin(float x) { return ::sinf(x); }
  PARALLAX_KERNEL static float cos(float x) { return ::cosf(x); }
};

}  // namespace parallax::exec
