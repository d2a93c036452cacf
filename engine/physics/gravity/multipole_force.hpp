#pragma once

#include "engine/physics/gravity/multipole.hpp"
#include "engine/physics/gravity/pair_force.hpp"

namespace parallax::gravity {

/// A source that a bare point mass cannot stand for: one that may need softening, or a multipole.
struct RichSource {
  Vec3f position;
  float mass;
  float inverse_support;
  float order;  ///< Of the multipole, or zero.
  LocalIndex node;

  [[nodiscard]] PARALLAX_KERNEL NearSource point() const {
    return {position, mass, inverse_support, 0};
  }
};

/// All of the attraction, in an open system whose nodes have multipoles.
template <bool kWithPotential>
struct MultipoleForce {
  using Points = ShortRangeForce<kWithPotential, false>;
  exec::View<const Multipole> multipoles;

  template <class Math, class Real>
  PARALLAX_KERNEL static Real gap(Math policy, const Target<Real>& target,
                                  const FarSource& source) {
    return Points::gap(policy, target, source);
  }

  template <class Math, class Real>
  PARALLAX_KERNEL static Gap<Real> gap(Math policy, const Target<Real>& target,
                                       const RichSource& source) {
    return Points::gap(policy, target, source.point());
  }

  template <class Math, class Real>
  PARALLAX_KERNEL void operator()(Math policy, const Target<Real>& target, const FarSource& source,
                                  Real r2, Field<Real>& sum) const {
    Points{}(policy, target, source, r2, sum);
  }

  template <class Math, class Real>
  PARALLAX_KERNEL void operator()(Math policy, const Target<Real>& target, const RichSource& source,
                                  const Gap<Real>& gap, Field<Real>& sum) const {
    if (source.order == 0) return Points{}(policy, target, source.point(), gap, sum);
    const Vec3<Real> d = Points::towards(source.position, target);
    const Real inverse_r2 = gap.inverse_r * gap.inverse_r;
    const auto terms = multipoles[source.node].at(d * inverse_r2, source.order);
    const Real depth = source.mass * gap.inverse_r;
    const Vec3<Real> pull = add_scaled(Vec3<Real>{} - terms.gradient, d, terms.radial);
    sum.acceleration = add_scaled(sum.acceleration, pull, depth * inverse_r2);
    if constexpr (kWithPotential) sum.depth = exec::fma(depth, terms.value, sum.depth);
  }
};

}  // namespace parallax::gravity
