#pragma once

#include "base/particle_types.hpp"
#include "engine/exec/kernel.hpp"

namespace parallax {

/// A mass, or a share of one, for each element.
template <class Real>
struct Elements {
  Real of[kElements]{};

  template <class Other>
  PARALLAX_KERNEL void add(const Elements<Other>& other, Real factor = 1) {
    for (int e = 0; e < kElements; ++e) of[e] += factor * static_cast<Real>(other.of[e]);
  }
  [[nodiscard]] PARALLAX_KERNEL Real metals() const {
    Real sum = 0;
    for (int e = kFirstMetal; e < kElements; ++e) sum += of[e];
    return sum;
  }
  [[nodiscard]] PARALLAX_KERNEL Real total() const { return of[0] + of[1] + metals(); }

  /// Of shares: takes in `masses`, which add `gained` and so make a whole of `whole`.
  PARALLAX_KERNEL void mix_in(const Elements& masses, Real gained, Real whole) {
    for (int e = 0; e < kElements; ++e) of[e] += (masses.of[e] - gained * of[e]) / whole;
  }
};

}  // namespace parallax
