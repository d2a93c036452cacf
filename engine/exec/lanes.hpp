#pragma once

#include <cstdint>

#include "engine/exec/kernel.hpp"

#if defined(__AVX2__) && !defined(__NVPTX__) && !defined(PARALLAX_BACKEND_OPENACC)
#define PARALLAX_HAS_AVX2
#endif

// Short vectors for one thread's use: a register on a CPU, and plain scalars on a GPU. They serve
// the loops that compilers do not vectorise reliably, such as a test of eight nodes at once.
// Arithmetic, comparisons and ?: work lane by lane, and take scalars as operands.
namespace parallax::exec {

using Floats = float __attribute__((vector_size(kLanes * sizeof(float))));
using Ints = std::int32_t __attribute__((vector_size(kLanes * sizeof(float))));
using Words = std::uint32_t __attribute__((vector_size(kLanes * sizeof(float))));
using Quad = float __attribute__((vector_size(4 * sizeof(float))));
using QuadInts = std::int32_t __attribute__((vector_size(4 * sizeof(float))));

template <class Vector>
concept FloatVector = __is_same(Vector, Floats) || __is_same(Vector, Quad);

/// From an address of any alignment.
template <class Vector, class Scalar>
PARALLAX_KERNEL Vector load(const Scalar* values) {
  Vector vector;
  __builtin_memcpy(&vector, values, sizeof vector);
  return vector;
}

template <FloatVector Vector = Floats>
PARALLAX_KERNEL Vector broadcast(float value) {
  return value - Vector{};
}

template <FloatVector Vector>
PARALLAX_KERNEL Vector fma(Vector a, Vector b, Vector c) {
#if defined(__clang__)
  return __builtin_elementwise_fma(a, b, c);
#else
  for (unsigned k = 0; k < sizeof(Vector) / sizeof(float); ++k)
    c[k] = __builtin_fmaf(a[k], b[k], c[k]);
  return c;
#endif
}

template <FloatVector Vector>
PARALLAX_KERNEL Vector fma(Vector a, float factor, Vector c) {
  return fma(a, broadcast<Vector>(factor), c);
}

/// A float, or that float in all lanes.
template <class Real>
PARALLAX_KERNEL Real constant(float value) {
  return value - Real{};
}

PARALLAX_KERNEL Floats sqrt(Floats a) {
#if defined(__clang__)
  return __builtin_elementwise_sqrt(a);
#else
  for (int k = 0; k < kLanes; ++k) a[k] = __builtin_sqrtf(a[k]);
  return a;
#endif
}

PARALLAX_KERNEL Floats abs(Floats a) {
  return __builtin_bit_cast(Floats, __builtin_bit_cast(Ints, a) & 0x7FFFFFFF);
}

/// Wraps, since the lanes past the end of a window hold anything.
PARALLAX_KERNEL Floats difference(const std::int32_t* values, std::int32_t origin) {
  const Words wrapped = load<Words>(values) - static_cast<std::uint32_t>(origin);
  return __builtin_convertvector(__builtin_bit_cast(Ints, wrapped), Floats);
}

/// Towards zero.
PARALLAX_KERNEL QuadInts truncate(Quad a) { return __builtin_convertvector(a, QuadInts); }

/// Bit k is set if lane k of a comparison is true.
PARALLAX_KERNEL std::uint32_t bits(Ints comparison) {
#if defined(PARALLAX_HAS_AVX2)
  return __builtin_ia32_movmskps256(__builtin_bit_cast(Floats, comparison));
#else
  std::uint32_t mask = 0;
  for (int k = 0; k < kLanes; ++k) mask |= comparison[k] & 1 << k;
  return mask;
#endif
}

/// table[indices[k]] in each lane. An index counts modulo kLanes.
PARALLAX_KERNEL Floats look_up(Floats table, const std::uint8_t* indices) {
#if defined(PARALLAX_HAS_AVX2)
  using Bytes = std::uint8_t __attribute__((vector_size(kLanes)));
  return __builtin_ia32_permvarsf256(table, __builtin_convertvector(load<Bytes>(indices), Ints));
#else
  Floats values{};
  PARALLAX_UNROLL
  for (int k = 0; k < kLanes; ++k) {
    PARALLAX_UNROLL
    for (int j = 0; j < kLanes; ++j) values[k] = indices[k] % kLanes == j ? table[j] : values[k];
  }
  return values;
#endif
}

}  // namespace parallax::exec
