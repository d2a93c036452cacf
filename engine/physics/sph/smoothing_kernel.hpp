#pragma once

#include "engine/exec/neighbours.hpp"
#include "engine/physics/sph/config.hpp"

namespace parallax::sph {

template <class Real>
struct KernelValue {
  Real weight;  ///< w(q).
  Real fall;    ///< -dw/dq.
};

/// Dehnen & Aly (2012), table 1. Both values are exactly zero from q = 1 on.
template <class Real>
PARALLAX_KERNEL KernelValue<Real> kernel_at(KernelShape shape, Real q) {
  using exec::constant;
  using exec::fma;
  const Real one = constant<Real>(1);
  q = exec::min(q, one);
  const Real t = one - q;
  const Real t2 = t * t;
  const Real t4 = t2 * t2;
  if (shape == KernelShape::kWendlandC4) {
    const Real t5 = t4 * t;
    return {t5 * t * fma(fma(q, 35.0F / 3, constant<Real>(6)), q, one),
            t5 * q * fma(q, 280.0F / 3, constant<Real>(56.0F / 3))};
  }
  if (shape == KernelShape::kCubic) {
    const Real s = exec::max(1 - 2 * q, Real{});
    const Real s2 = s * s;
    return {fma(s2 * s, -0.5F, t2 * t), 3 * (t2 - s2)};
  }
  if (shape == KernelShape::kWendlandC2) return {t4 * fma(q, 4.0F, one), 20 * q * (t2 * t)};
  if (shape == KernelShape::kWendlandC6) {
    const Real t7 = t4 * (t2 * t);
    return {t7 * t * fma(fma(fma(q, 32.0F, constant<Real>(25)), q, constant<Real>(8)), q, one),
            t7 * q * fma(fma(q, 352.0F, constant<Real>(154)), q, constant<Real>(22))};
  }
  const Real s = exec::max(2.0F / 3 - q, Real{});
  const Real u = exec::max(1.0F / 3 - q, Real{});
  const Real s4 = (s * s) * (s * s);
  const Real u4 = (u * u) * (u * u);
  return {fma(u4 * u, 15.0F, fma(s4 * s, -6.0F, t4 * t)), fma(u4, 75.0F, fma(s4, -30.0F, 5 * t4))};
}

}  // namespace parallax::sph
