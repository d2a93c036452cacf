#pragma once

#include "engine/exec/vec3.hpp"

// The counterparts of `EightLanes` for a CPU whose vectors have sixteen.
namespace parallax::exec {

#if defined(PARALLAX_HAS_AVX512)
/// Reads sixteen neighbouring elements.
struct SixteenLanes {
  using Real = WideFloats;
  static constexpr int kCount = kVectorWidth;

  PARALLAX_KERNEL static Real load(const float* values) { return exec::load<Real>(values); }
  PARALLAX_KERNEL static Real difference(const std::int32_t* values, std::int32_t origin) {
    return difference(exec::load<WideInts>(values), origin);
  }
  /// It wraps.
  PARALLAX_KERNEL static Real difference(WideInts values, std::int32_t origin) {
    using WideWords = Vector<std::uint32_t, kCount>;
    return convert<Real>(
        bit_cast<WideInts>(bit_cast<WideWords>(values) - static_cast<std::uint32_t>(origin)));
  }
  PARALLAX_KERNEL static Real look_up(Floats table, const std::uint8_t* indices) {
    return _mm512_permutexvar_ps(_mm512_cvtepu8_epi32(exec::load<__m128i>(indices)),
                                 _mm512_broadcast_f32x8(table));
  }
};

PARALLAX_KERNEL Vec3<WideFloats> load_columns(SixteenLanes /*at*/, const Vec3f* vectors) {
  const auto* floats = reinterpret_cast<const float*>(vectors);
  const auto a = load<WideFloats>(floats);
  const auto b = load<WideFloats>(floats + kVectorWidth);
  const auto c = load<WideFloats>(floats + kVectorWidth + kVectorWidth);
  const auto column = [&](int axis) -> WideFloats {
    const WideInts at = WideInts{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15} * 3 + axis;
    const auto index = bit_cast<__m512i>(at);
    return at < 2 * kVectorWidth ? _mm512_permutex2var_ps(a, index, b)
                                 : _mm512_permutexvar_ps(index, c);
  };
  return {column(0), column(1), column(2)};
}

/// Reads eight elements, and eight more that lie `bytes` further on.
struct TwoRows {
  using Real = WideFloats;
  Index bytes;

  template <class T>
  PARALLAX_KERNEL Vector<T, kVectorWidth> load(const T* values) const {
    const auto* other = reinterpret_cast<const char*>(values) + bytes;
    return joined<T>(exec::load<Vector<T, kLanes>>(values), exec::load<Vector<T, kLanes>>(other));
  }
  PARALLAX_KERNEL Real difference(const std::int32_t* values, std::int32_t origin) const {
    return SixteenLanes::difference(load(values), origin);
  }

  template <class T>
  PARALLAX_KERNEL static Vector<T, kVectorWidth> joined(Vector<T, kLanes> a, Vector<T, kLanes> b) {
    return __builtin_shufflevector(a, b, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
  }
};

/// Stands for the eight lanes of a record, and those of the record that comes `step` later.
struct TwoRecords {
  using Real = WideFloats;
  LocalIndex step;

  [[nodiscard]] PARALLAX_KERNEL auto numbers_from(LocalIndex first) const {
    return TwoRows::joined<std::uint32_t>(EightLanes::numbers_from(first),
                                          EightLanes::numbers_from(first + step * kLanes));
  }
};

template <class Record>
PARALLAX_KERNEL TwoRows within(TwoRecords at) {
  return {at.step * Index{sizeof(Record)}};
}

using WidestLanes = SixteenLanes;
#else
using WidestLanes = EightLanes;
#endif

}  // namespace parallax::exec
