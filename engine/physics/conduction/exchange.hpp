#pragma once

#include "engine/physics/conduction/conductivity.hpp"
#include "engine/physics/sph/passes.hpp"

namespace parallax::conduction {

/// What a particle loses to its neighbours over the interval, per mass.
template <class Real>
struct Loss {
  Real heat;
  Real conductance;  ///< The derivative of `heat` by the particle's own value.
};

/// What a pair's conductance needs of one particle.
template <class Real>
struct Conductor {
  Real per_support;         ///< In quanta.
  Real slope, per_density;  ///< Both times the mass, which a target divides out.
  Real resistance;          ///< A quantum over twice the conductivity and the interval.
};

/// The exchange of heat between all gas over one interval, as a linear map. It is symmetric when
/// weighted by mass, and moves heat without making any.
class Exchange {
 public:
  /// All gas must be active. `interval` is the integral of a dt.
  Exchange(sph::Passes& step, const sph::Search& search, const Conductivity& conductivity,
           double interval);

  /// Must come before `apply`. The energies and the sizes of their gradients are by row of the gas.
  /// Without gradients, no flux saturates.
  void set_conductivities(exec::View<const float> energies, exec::View<const float> gradients);

  /// Sets the losses that these energies would cause. Both are by row of the gas.
  void apply(exec::View<const float> energies, exec::View<Loss<float>> losses);

 private:
  sph::Passes& step_;
  sph::Search search_;
  Conductivity conductivity_;
  double interval_;
  exec::Scratch<Conductor<float>> conductors_;  ///< By slot.
};

}  // namespace parallax::conduction
