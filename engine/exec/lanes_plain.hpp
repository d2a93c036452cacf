#pragma once

#include <cstdint>
#include <type_traits>

#include "engine/exec/kernel.hpp"

// Short vectors as arrays, for compilers that have no vector types on a device.
namespace parallax::exec {

template <class T, int Count>
struct Vector {
  T lanes[Count];

  PARALLAX_KERNEL T& operator[](int k) { return lanes[k]; }
  PARALLAX_KERNEL T operator[](int k) const { return lanes[k]; }

  PARALLAX_KERNEL static Vector all(T value) {
    Vector result;
    PARALLAX_UNROLL
    for (int k = 0; k < Count; ++k) result[k] = value;
    return result;
  }

  /// -1 where a comparison holds, and 0 elsewhere.
  using Mask = Vector<std::int32_t, Count>;

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and operators.
#define PARALLAX_LANEWISE(Result, op, sign)                                        \
  PARALLAX_KERNEL friend Result operator op(Vector a, Vector b) {                  \
    Result result;                                                                 \
    PARALLAX_UNROLL                                                                \
    for (int k = 0; k < Count; ++k) result[k] = sign(a[k] op b[k]);                \
    return result;                                                                 \
  }                                                                                \
  PARALLAX_KERNEL friend Result operator op(Vector a, T b) { return a op all(b); } \
  PARALLAX_KERNEL friend Result operator op(T a, Vector b) { return all(a) op b; }
  // NOLINTEND(bugprone-macro-parentheses)

  PARALLAX_LANEWISE(Vector, +, +)
  PARALLAX_LANEWISE(Vector, -, +)
  PARALLAX_LANEWISE(Vector, *, +)
  PARALLAX_LANEWISE(Vector, /, +)
  PARALLAX_LANEWISE(Vector, &, +)
  PARALLAX_LANEWISE(Mask, <, -)
  PARALLAX_LANEWISE(Mask, <=, -)
  PARALLAX_LANEWISE(Mask, >, -)
  PARALLAX_LANEWISE(Mask, >=, -)
  PARALLAX_LANEWISE(Mask, ==, -)
#undef PARALLAX_LANEWISE
};

template <class T, int Count>
PARALLAX_KERNEL Vector<T, Count> min(Vector<T, Count> a, Vector<T, Count> b) {
  PARALLAX_UNROLL
  for (int k = 0; k < Count; ++k) a[k] = a[k] < b[k] ? a[k] : b[k];
  return a;
}

template <class T, int Count>
PARALLAX_KERNEL Vector<T, Count> max(Vector<T, Count> a, Vector<T, Count> b) {
  PARALLAX_UNROLL
  for (int k = 0; k < Count; ++k) a[k] = a[k] > b[k] ? a[k] : b[k];
  return a;
}

template <class To, class T, int Count>
PARALLAX_KERNEL To convert(Vector<T, Count> values) {
  To result;
  PARALLAX_UNROLL
  for (int k = 0; k < Count; ++k)
    result[k] = static_cast<std::remove_reference_t<decltype(result[k])>>(values[k]);
  return result;
}

}  // namespace parallax::exec
