#pragma once

#include "engine/physics/sph/smoothing_kernel.hpp"

// The equations of docs/methods/sph.md, for one pair.
namespace parallax::sph {

template <class Real>
struct Fluid {
  Vec3<Real> velocity;
  Real mass;
  Real per_support;  ///< In quanta.
  Real slope, density, energy;
  Real push;   ///< The pressure, thermal and magnetic, over the density.
  Real sound;  ///< With a field, the fast speed.
  Real viscosity, conduction;
};

template <class Real>
struct FluidRates {
  Vec3<Real> acceleration;
  Real expansion;
  Real dissipation;  ///< All heating but that of compression.
  Real signal;
};

/// What the terms of a pair share.
template <class Real>
struct Contact {
  Vec3<Real> direction;  ///< To the target.
  Vec3<Real> faster;     ///< The target's velocity less the source's.
  Real own, other;       ///< The source's mass times |grad W| / (density Omega), for each kernel.
};

struct FluidPair {
  float hubble;  ///< Per quantum.

  /// Pressure, viscosity (Monaghan 1997) and conduction (Price 2008).
  template <class Real>
  PARALLAX_KERNEL Contact<Real> operator()(KernelShape shape, const Fluid<Real>& own,
                                           const Fluid<Real>& other,
                                           const exec::Separation<Real>& separation,
                                           FluidRates<Real>& sum) const {
    using exec::fma;
    const Real distance = separation.distance;
    const Contact<Real> contact{
        separation.apart * separation.per_distance, own.velocity - other.velocity,
        other.mass * own.slope * kernel_at(shape, distance * own.per_support).fall,
        other.mass * other.slope * kernel_at(shape, distance * other.per_support).fall};
    const Real receding = dot(contact.faster, contact.direction);
    const Real closing = exec::max(fma(distance, -hubble, -receding), Real{});
    const Real signal = fma(closing, 3.0F, own.sound + other.sound);
    const Real per_density = 1 / (own.density + other.density);
    const Real shared = fma(own.density, contact.own, other.density * contact.other) * per_density;

    const Real drag = (own.viscosity + other.viscosity) * 0.25F * signal * closing * shared;
    const Real repulsion = fma(own.push, contact.own, fma(other.push, contact.other, drag));
    sum.acceleration = add_scaled(sum.acceleration, contact.direction, repulsion);
    sum.expansion = fma(contact.own, receding, sum.expansion);

    const Real imbalance = exec::abs(own.push * own.density - other.push * other.density);
    const Real mixing =
        (own.conduction + other.conduction) * exec::sqrt(2 * imbalance * per_density);
    const Real heat = fma(mixing * shared, other.energy - own.energy, drag * closing);
    sum.dissipation = fma(heat, 0.5F, sum.dissipation);
    // Strong conduction keeps the energy only if giver and taker share a step that resolves it.
    sum.signal = exec::larger(sum.signal, shared > 0 ? exec::larger(signal, 4 * mixing) : Real{});
    return contact;
  }
};

template <class Real>
struct Magnet {
  Vec3<Real> field;
  Real per_density;
  Real cleaning;  ///< psi over the density.
};

template <class Real>
struct MagnetRates {
  Vec3<Real> field;  ///< Of B over the density.
  Real divergence;
  Real monopoles;  ///< The divergence over the density, as the force feels it.
};

struct MagnetPair {
  float resistivity;

  /// Tension, induction, resistivity (Price et al. 2018) and cleaning (Tricco et al. 2016).
  template <class Real>
  PARALLAX_KERNEL void operator()(const Magnet<Real>& own, const Magnet<Real>& other,
                                  const Contact<Real>& contact, FluidRates<Real>& fluid,
                                  MagnetRates<Real>& sum) const {
    using exec::fma;
    const Real own_weight = contact.own * own.per_density;
    const Real other_weight = contact.other * other.per_density;
    const Real own_flux = dot(own.field, contact.direction) * own_weight;
    const Real other_flux = dot(other.field, contact.direction) * other_weight;
    fluid.acceleration =
        add_scaled(add_scaled(fluid.acceleration, own.field, -own_flux), other.field, -other_flux);
    sum.monopoles -= own_flux + other_flux;

    const Vec3<Real> jump = own.field - other.field;
    sum.divergence = fma(contact.own, dot(jump, contact.direction), sum.divergence);
    const Real sliding = exec::sqrt(norm2(cross(contact.faster, contact.direction)));
    const Real diffusion = resistivity / 2 * sliding * (own_weight + other_weight);
    fluid.dissipation = fma(diffusion * 0.5F, norm2(jump), fluid.dissipation);
    const Real cleaning = fma(own.cleaning, contact.own, other.cleaning * contact.other);
    sum.field = add_scaled(sum.field, contact.faster, own_flux);
    sum.field = add_scaled(sum.field, jump, -diffusion);
    sum.field = add_scaled(sum.field, contact.direction, cleaning);
  }
};

}  // namespace parallax::sph
