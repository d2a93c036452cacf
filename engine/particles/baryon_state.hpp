#pragma once

#include <array>
#include <cstdint>

#include "base/particle_types.hpp"
#include "engine/exec/vec3.hpp"

// What gas, stars and black holes have in a run with subgrid physics. Times are in Myr, since the
// big bang or since time zero, and all else is in the engine's units.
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

using Composition = Elements<float>;

struct InterstellarState {
  double updated;
  float star_formation_rate;  ///< Mass per Myr.
  float electrons;            ///< Per hydrogen nucleus.
  float wind_time;            ///< For which it may still fly without gas forces.
  float star_mass;            ///< Of each star that it sheds.
  std::uint32_t children;     ///< The stars that it has shed.
  std::uint32_t unborn;       ///< Those that it sheds at the next sort.
};

struct StarState {
  double birth;
  double returned_age;  ///< At which it last gave mass to the gas.
  float initial_mass;   ///< Zero for a star that does not evolve.
  float radius;         ///< That holds its gas neighbours; zero until it is known.
};

struct BlackHoleState {
  double updated;
  double mass;  ///< The hole's own, which the particle's mass follows.
  float rate;   ///< Of accretion, in mass per Myr.
  float radius;
  float sound;  ///< In the gas around it.
  Vec3f jump;   ///< To its halo's centre, which it makes at the next sort.
  std::int64_t bin;
};

/// The particle's type says which is in use. None has padding, whose bytes would be arbitrary.
union BaryonState {
  BlackHoleState hole;  ///< The largest, so that {} clears all.
  InterstellarState gas;
  StarState star;
};

}  // namespace parallax
