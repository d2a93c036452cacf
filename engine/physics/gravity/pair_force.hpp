#pragma once

#include "engine/exec/vec3.hpp"
#include "engine/physics/gravity/force_split.hpp"

namespace parallax::gravity {

/// Positions are relative to the group's centre, in frame lengths, and G = 1.
template <class Real>
struct Target {
  Vec3<Real> position;
  Real inverse_support;
};

/// Farther than the softening from every member of the group.
struct alignas(16) FarSource {
  Vec3f position;
  float mass;
};

/// One that may need softening, or a node whose spread matters to the split.
struct NearSource {
  Vec3f position;
  float mass;
  float inverse_support;
  float spread2;
};

template <class Real>
struct Field {
  Vec3<Real> acceleration;
  Real depth;  ///< Minus the potential.
};

/// To a near source. To a far one it is the squared distance alone.
template <class Real>
struct Gap {
  Real r2, inverse_r;
};

/// What the mesh leaves of a pair's attraction. The acceleration has the same bits with and without
/// the potential.
template <bool kWithPotential, bool kSplit = true>
struct ShortRangeForce {
  ForceSplit split;

  template <class Math, class Real>
  PARALLAX_KERNEL static Real gap(Math /*policy*/, const Target<Real>& target,
                                  const FarSource& source) {
    return norm2(towards(source.position, target));
  }

  template <class Math, class Real>
  PARALLAX_KERNEL static Gap<Real> gap(Math /*policy*/, const Target<Real>& target,
                                       const NearSource& source) {
    const Real r2 =
        exec::max(norm2(towards(source.position, target)), exec::constant<Real>(1e-24F));
    return {r2, Math::rsqrt(r2)};
  }

  template <class Math, class Real>
  PARALLAX_KERNEL void operator()(Math /*policy*/, const Target<Real>& target,
                                  const FarSource& source, Real r2, Field<Real>& sum) const {
    const Vec3<Real> d = towards(source.position, target);
    // The difference changes sign at the cut, so the maximum ends the force there.
    const Real force = kSplit ? exec::max(Math::add_inverse_cube(r2, -split.force(r2)), Real{})
                              : Math::add_inverse_cube(r2, Real{});
    sum.acceleration = add_scaled(sum.acceleration, d, source.mass * force);
    if constexpr (kWithPotential) {
      Real depth = Math::rsqrt(r2);
      if constexpr (kSplit) depth = r2 < split.cut2 ? depth - split.potential(r2) : Real{};
      sum.depth = exec::fma(depth, source.mass, sum.depth);
    }
  }

  /// The cubic spline of Monaghan & Lattanzio (1985), with the larger support h of the two.
  template <class Math, class Real>
  PARALLAX_KERNEL void operator()(Math /*policy*/, const Target<Real>& target,
                                  const NearSource& source, const Gap<Real>& gap,
                                  Field<Real>& sum) const {
    using exec::constant;
    using exec::fma;
    using exec::polynomial;
    const Vec3<Real> d = towards(source.position, target);
    const Real r2 = gap.r2;
    const Real inverse_r = gap.inverse_r;
    const Real inverse_r3 = inverse_r * inverse_r * inverse_r;
    const Real inverse_h =
        exec::smaller(target.inverse_support, constant<Real>(source.inverse_support));
    const Real inverse_h3 = inverse_h * inverse_h * inverse_h;
    const Real u = r2 * inverse_r * inverse_h;

    const auto inner = u < 0.5F;
    const Real cubic =
        fma(fma(fma(choose<Real>(inner, 32, -32.0F / 3), u, choose<Real>(inner, -38.4F, 38.4F)), u,
                choose<Real>(inner, 0, -48)),
            u, choose<Real>(inner, 32.0F / 3, 64.0F / 3));
    const Real softened = fma(inverse_h3, cubic, inner ? Real{} : inverse_r3 * (-1.0F / 15));
    const Real whole = u < 1 ? softened : inverse_r3;
    const Real on_mesh =
        kSplit ? exec::smaller(split.force(r2, source.spread2), inverse_r3) : Real{};
    sum.acceleration = add_scaled(sum.acceleration, d, source.mass * (whole - on_mesh));

    if constexpr (kWithPotential) {
      const Real inner_depth = inverse_h * polynomial(u, 2.8F, 0.0F, -16.0F / 3, 0.0F, 9.6F, -6.4F);
      const Real outer_depth =
          fma(inverse_h, polynomial(u, 3.2F, 0.0F, -32.0F / 3, 16.0F, -9.6F, 32.0F / 15),
              inverse_r * (-1.0F / 15));
      const Real softened_depth = inner ? inner_depth : outer_depth;
      const Real depth = u < 1 ? softened_depth : inverse_r;
      const Real on_mesh_depth = r2 < split.cut2 ? split.potential(r2, source.spread2) : inverse_r;
      sum.depth = fma(kSplit ? depth - on_mesh_depth : depth, source.mass, sum.depth);
    }
  }

  template <class Real>
  PARALLAX_KERNEL static Vec3<Real> towards(const Vec3f& source, const Target<Real>& target) {
    return {source.x - target.position.x, source.y - target.position.y,
            source.z - target.position.z};
  }

  template <class Real, class Condition>
  PARALLAX_KERNEL static Real choose(Condition condition, float if_true, float otherwise) {
    return condition ? exec::constant<Real>(if_true) : exec::constant<Real>(otherwise);
  }
};

}  // namespace parallax::gravity
