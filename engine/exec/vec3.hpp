#pragma once

#include "engine/exec/kernel.hpp"
#include "engine/exec/lanes.hpp"
#include "engine/exec/math.hpp"

namespace parallax {

template <class T>
struct Vec3 {
  T x, y, z;

  PARALLAX_KERNEL T& operator[](int axis) { return axis == 0 ? x : axis == 1 ? y : z; }
  PARALLAX_KERNEL T operator[](int axis) const { return axis == 0 ? x : axis == 1 ? y : z; }

  template <class U>
  [[nodiscard]] PARALLAX_KERNEL Vec3<U> as() const {
    return {static_cast<U>(x), static_cast<U>(y), static_cast<U>(z)};
  }

  PARALLAX_KERNEL Vec3 operator+(const Vec3& b) const { return {x + b.x, y + b.y, z + b.z}; }
  PARALLAX_KERNEL Vec3 operator-(const Vec3& b) const { return {x - b.x, y - b.y, z - b.z}; }
  PARALLAX_KERNEL Vec3 operator*(T factor) const { return {x * factor, y * factor, z * factor}; }
  PARALLAX_KERNEL Vec3& operator+=(const Vec3& b) { return *this = *this + b; }
};

using Vec3f = Vec3<float>;
using Vec3d = Vec3<double>;
using Vec3i = Vec3<std::int32_t>;
using Vec3s = Vec3<exec::Floats>;  ///< Eight vectors, one per lane.

template <class T>
PARALLAX_KERNEL Vec3<T> splat(T value) {
  return {value, value, value};
}
template <class T>
PARALLAX_KERNEL Vec3<T> min(const Vec3<T>& a, const Vec3<T>& b) {
  return {exec::min(a.x, b.x), exec::min(a.y, b.y), exec::min(a.z, b.z)};
}
template <class T>
PARALLAX_KERNEL Vec3<T> max(const Vec3<T>& a, const Vec3<T>& b) {
  return {exec::max(a.x, b.x), exec::max(a.y, b.y), exec::max(a.z, b.z)};
}
template <class T>
PARALLAX_KERNEL Vec3<T> smaller(const Vec3<T>& a, const Vec3<T>& b) {
  return {exec::smaller(a.x, b.x), exec::smaller(a.y, b.y), exec::smaller(a.z, b.z)};
}
template <class T>
PARALLAX_KERNEL Vec3<T> larger(const Vec3<T>& a, const Vec3<T>& b) {
  return {exec::larger(a.x, b.x), exec::larger(a.y, b.y), exec::larger(a.z, b.z)};
}
template <class T>
PARALLAX_KERNEL T largest(const Vec3<T>& a) {
  return exec::max(a.x, exec::max(a.y, a.z));
}
template <class T>
PARALLAX_KERNEL T smallest(const Vec3<T>& a) {
  return exec::min(a.x, exec::min(a.y, a.z));
}

template <class T>
PARALLAX_KERNEL Vec3<T> abs(const Vec3<T>& a) {
  return {exec::abs(a.x), exec::abs(a.y), exec::abs(a.z)};
}
PARALLAX_KERNEL Vec3f round(const Vec3f& a) {
  return {exec::round(a.x), exec::round(a.y), exec::round(a.z)};
}

/// a * factor + b, fused.
template <class T>
PARALLAX_KERNEL Vec3<T> fma(const Vec3<T>& a, float factor, const Vec3<T>& b) {
  return {exec::fma(a.x, factor, b.x), exec::fma(a.y, factor, b.y), exec::fma(a.z, factor, b.z)};
}
template <class T>
PARALLAX_KERNEL T norm2(const Vec3<T>& a) {
  return exec::fma(a.z, a.z, exec::fma(a.y, a.y, a.x * a.x));
}
PARALLAX_KERNEL double norm2(const Vec3d& a) { return a.x * a.x + a.y * a.y + a.z * a.z; }

/// sum + a * factor, fused, for a factor that may differ between lanes.
template <class T>
PARALLAX_KERNEL Vec3<T> add_scaled(const Vec3<T>& sum, const Vec3<T>& a, T factor) {
  return {exec::fma(a.x, factor, sum.x), exec::fma(a.y, factor, sum.y),
          exec::fma(a.z, factor, sum.z)};
}
template <class T>
PARALLAX_KERNEL T dot(const Vec3<T>& a, const Vec3<T>& b) {
  return exec::fma(a.z, b.z, exec::fma(a.y, b.y, a.x * b.x));
}
PARALLAX_KERNEL double dot(const Vec3d& a, const Vec3d& b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}
template <class T>
PARALLAX_KERNEL Vec3<T> cross(const Vec3<T>& a, const Vec3<T>& b) {
  return {exec::fma(a.y, b.z, -a.z * b.y), exec::fma(a.z, b.x, -a.x * b.z),
          exec::fma(a.x, b.y, -a.y * b.x)};
}

template <class Real = exec::Floats>
PARALLAX_KERNEL Vec3<Real> broadcast(const Vec3f& a) {
  return {exec::constant<Real>(a.x), exec::constant<Real>(a.y), exec::constant<Real>(a.z)};
}

/// Of neighbouring vectors, one for each lane.
PARALLAX_KERNEL Vec3f load_columns(exec::OneLane at, const Vec3f* vectors) { return vectors[at.k]; }
PARALLAX_KERNEL Vec3s load_columns(exec::EightLanes /*at*/, const Vec3f* vectors) {
  const auto* floats = reinterpret_cast<const float*>(vectors);
  const auto a = exec::load<exec::Floats>(floats);
  const auto b = exec::load<exec::Floats>(floats + exec::kLanes);
  const auto c = exec::load<exec::Floats>(floats + 2 * exec::kLanes);
  return {exec::Floats{a[0], a[3], a[6], b[1], b[4], b[7], c[2], c[5]},
          exec::Floats{a[1], a[4], a[7], b[2], b[5], c[0], c[3], c[6]},
          exec::Floats{a[2], a[5], b[0], b[3], b[6], c[1], c[4], c[7]}};
}

PARALLAX_KERNEL Vec3f lane(const Vec3s& a, int k) { return {a.x[k], a.y[k], a.z[k]}; }

}  // namespace parallax
