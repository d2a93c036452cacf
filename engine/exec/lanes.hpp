#pragma once

#include <cstdint>
#include <type_traits>

#if defined(PARALLAX_BACKEND_CUDA) || defined(PARALLAX_BACKEND_OPENACC)
#include "engine/exec/lanes_plain.hpp"
#else
#include "engine/exec/lanes_native.hpp"
#endif

// Short vectors for one thread's use: a register on a CPU, and plain scalars on a GPU. They serve
// the loops that compilers do not vectorise reliably, such as a test of eight nodes at once.
// Arithmetic and comparisons work lane by lane, and take scalars as operands.
namespace parallax::exec {

using Floats = Vector<float, kLanes>;
using Ints = Vector<std::int32_t, kLanes>;
using Words = Vector<std::uint32_t, kLanes>;
using Quad = Vector<float, 4>;
using QuadInts = Vector<std::int32_t, 4>;

/// The widest vectors of a CPU, for its drivers.
#if defined(PARALLAX_HAS_AVX512)
inline constexpr int kVectorWidth = 16;
#else
inline constexpr int kVectorWidth = kLanes;
#endif
using WideFloats = Vector<float, kVectorWidth>;
using WideInts = Vector<std::int32_t, kVectorWidth>;

template <class Lanes>
concept FloatVector = std::is_same_v<Lanes, Floats> || std::is_same_v<Lanes, Quad> ||
                      std::is_same_v<Lanes, WideFloats>;

/// From an address of any alignment.
template <class Lanes, class Scalar>
PARALLAX_KERNEL Lanes load(const Scalar* values) {
  Lanes vector;
#if defined(__CUDACC__)
  // nvcc would copy it byte by byte.
  PARALLAX_UNROLL
  for (unsigned k = 0; k < sizeof vector / sizeof(Scalar); ++k) vector[k] = values[k];
#else
  __builtin_memcpy(&vector, values, sizeof vector);
#endif
  return vector;
}

template <FloatVector Lanes = Floats>
PARALLAX_KERNEL Lanes broadcast(float value) {
  return value - Lanes{};
}

template <FloatVector Lanes>
PARALLAX_KERNEL Lanes fma(Lanes a, Lanes b, Lanes c) {
#if defined(PARALLAX_HAS_VECTOR_MATH)
  return __builtin_elementwise_fma(a, b, c);
#else
  for (unsigned k = 0; k < sizeof(Lanes) / sizeof(float); ++k)
    c[k] = __builtin_fmaf(a[k], b[k], c[k]);
  return c;
#endif
}

template <FloatVector Lanes>
PARALLAX_KERNEL Lanes fma(Lanes a, float factor, Lanes c) {
  return fma(a, broadcast<Lanes>(factor), c);
}

/// A float, or that float in all lanes.
template <class Real>
PARALLAX_KERNEL Real constant(float value) {
  return value - Real{};
}

template <FloatVector Lanes>
PARALLAX_KERNEL Lanes sqrt(Lanes a) {
#if defined(PARALLAX_HAS_VECTOR_MATH)
  return __builtin_elementwise_sqrt(a);
#else
  for (unsigned k = 0; k < sizeof(Lanes) / sizeof(float); ++k) a[k] = __builtin_sqrtf(a[k]);
  return a;
#endif
}

template <FloatVector Lanes>
PARALLAX_KERNEL Lanes abs(Lanes a) {
  return __builtin_bit_cast(Lanes, __builtin_bit_cast(decltype(a < a), a) & 0x7FFFFFFF);
}

/// Towards zero.
PARALLAX_KERNEL QuadInts truncate(Quad a) { return convert<QuadInts>(a); }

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

#if defined(PARALLAX_HAS_AVX512)
PARALLAX_KERNEL std::uint32_t bits(WideInts comparison) {
  return _mm512_movepi32_mask(__builtin_bit_cast(__m512i, comparison));
}
#endif

/// table[indices[k]] in each lane. An index counts modulo kLanes.
PARALLAX_KERNEL Floats look_up(Floats table, const std::uint8_t* indices) {
#if defined(PARALLAX_HAS_AVX2)
  return __builtin_ia32_permvarsf256(table,
                                     convert<Ints>(load<Vector<std::uint8_t, kLanes>>(indices)));
#else
  Floats values{};
  PARALLAX_UNROLL
  for (int k = 0; k < kLanes; ++k) values[k] = table[indices[k] % kLanes];
  return values;
#endif
}

/// The comparison of a single lane.
PARALLAX_KERNEL std::uint32_t bits(int comparison) { return comparison != 0 ? 1 : 0; }

/// `value` in the lanes where a comparison holds, and zero in the others.
PARALLAX_KERNEL Floats if_true(Ints comparison, float value) {
  return __builtin_bit_cast(Floats, comparison & __builtin_bit_cast(std::int32_t, value));
}
#if defined(PARALLAX_HAS_AVX512)
PARALLAX_KERNEL WideFloats if_true(WideInts comparison, float value) {
  return __builtin_bit_cast(WideFloats, comparison & __builtin_bit_cast(std::int32_t, value));
}
#endif
PARALLAX_KERNEL float if_true(int comparison, float value) { return comparison != 0 ? value : 0; }

// Code that is written for either of the next two serves a thread that has eight lanes, and the
// threads of a warp, which have one each.

/// Reads eight neighbouring elements.
struct EightLanes {
  using Real = Floats;
  static constexpr int kCount = kLanes;

  PARALLAX_KERNEL static Floats load(const float* values) { return exec::load<Floats>(values); }
  PARALLAX_KERNEL static Ints load(const std::int32_t* values) { return exec::load<Ints>(values); }
  PARALLAX_KERNEL static Floats difference(const std::int32_t* values, std::int32_t origin) {
    return convert<Floats>(__builtin_bit_cast(Ints, less(values, origin)));
  }
  /// In integers, which wrap, since the lanes past the end of a window hold anything.
  PARALLAX_KERNEL static Words less(const std::int32_t* values, std::int32_t origin) {
    return exec::load<Words>(values) - static_cast<std::uint32_t>(origin);
  }
  PARALLAX_KERNEL static Words numbers_from(LocalIndex first) {
    return Words{0, 1, 2, 3, 4, 5, 6, 7} + static_cast<std::uint32_t>(first);
  }
  PARALLAX_KERNEL static Floats look_up(Floats table, const std::uint8_t* indices) {
    return exec::look_up(table, indices);
  }
};

/// Reads element `k` of those eight.
struct OneLane {
  using Real = float;
  int k;

  template <class T>
  PARALLAX_KERNEL T load(const T* values) const {
    return values[k];
  }
  PARALLAX_KERNEL float difference(const std::int32_t* values, std::int32_t origin) const {
    return static_cast<float>(static_cast<std::int32_t>(less(values, origin)));
  }
  PARALLAX_KERNEL std::uint32_t less(const std::int32_t* values, std::int32_t origin) const {
    return static_cast<std::uint32_t>(values[k]) - static_cast<std::uint32_t>(origin);
  }
  [[nodiscard]] PARALLAX_KERNEL LocalIndex numbers_from(LocalIndex first) const {
    return first + k;
  }
  /// By selects, which keep the table in registers.
  PARALLAX_KERNEL float look_up(const Floats& table, const std::uint8_t* indices) const {
    const int index = indices[k];
    float value = table[0];
    PARALLAX_UNROLL
    for (int entry = 1; entry < kLanes; ++entry) value = index == entry ? table[entry] : value;
    return value;
  }
};

/// The reader of a member of this kind of record. Only `TwoRecords` depends on that.
template <class Record, class At>
PARALLAX_KERNEL At within(At at) {
  return at;
}

}  // namespace parallax::exec
