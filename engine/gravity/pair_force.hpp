#pragma once

#include "engine/exec/vec3.hpp"
#include "engine/gravity/force_split.hpp"

namespace parallax::gravity {

/// Positions are relative to the group's centre, in frame lengths, and G = 1.
struct Target {
  Vec3f position;
  float inverse_support;
};

/// Farther than the softening from every member of the group.
struct alignas(16) FarSource {
  Vec3f position;
  float mass;
};

struct NearSource {
  Vec3f position;
  float mass;
  float inverse_support;
};

struct Field {
  Vec3f acceleration;
  float depth;  ///< Minus the potential.
};

/// What the mesh leaves of a pair's attraction. The acceleration has the same bits with and without
/// the potential.
template <bool kWithPotential>
struct ShortRangeForce {
  ForceSplit split;

  template <class Math>
  PARALLAX_KERNEL void operator()(Math /*policy*/, const Target& target, const FarSource& source,
                                  Field& sum) const {
    const Vec3f d = source.position - target.position;
    const float r2 = norm2(d);
    const float inverse_r = Math::rsqrt(r2);
    // The difference changes sign at the cut, so the maximum ends the force there.
    const float force =
        exec::max(exec::fma(inverse_r * inverse_r, inverse_r, -split.force(r2)), 0.0F);
    sum.acceleration = fma(d, source.mass * force, sum.acceleration);
    if constexpr (kWithPotential) {
      const float depth = inverse_r - split.potential(r2);
      sum.depth = exec::fma(source.mass, r2 < split.cut2 ? depth : 0, sum.depth);
    }
  }

  /// The cubic spline of Monaghan & Lattanzio (1985), with the larger support h of the two.
  template <class Math>
  PARALLAX_KERNEL void operator()(Math /*policy*/, const Target& target, const NearSource& source,
                                  Field& sum) const {
    using exec::fma;
    const Vec3f d = source.position - target.position;
    const float r2 = exec::max(norm2(d), 1e-24F);
    const float inverse_r = Math::rsqrt(r2);
    const float inverse_r3 = inverse_r * inverse_r * inverse_r;
    const float inverse_h = exec::min(target.inverse_support, source.inverse_support);
    const float inverse_h3 = inverse_h * inverse_h * inverse_h;
    const float u = r2 * inverse_r * inverse_h;

    const float inner = inverse_h3 * fma(u * u, fma(32.0F, u, -38.4F), 32.0F / 3);
    const float outer =
        fma(inverse_h3, fma(u, fma(u, fma(-32.0F / 3, u, 38.4F), -48.0F), 64.0F / 3),
            inverse_r3 * (-1.0F / 15));
    const float softened = u < 0.5F ? inner : outer;
    const float whole = u < 1 ? softened : inverse_r3;
    const float on_mesh = exec::min(split.force(r2), inverse_r3);
    sum.acceleration = parallax::fma(d, source.mass * (whole - on_mesh), sum.acceleration);

    if constexpr (kWithPotential) {
      const float u2 = u * u;
      const float inner_depth = inverse_h * fma(u2, fma(u2, fma(-6.4F, u, 9.6F), -16.0F / 3), 2.8F);
      const float outer_shape = fma(u, fma(u, fma(32.0F / 15, u, -9.6F), 16.0F), -32.0F / 3);
      const float outer_depth =
          fma(inverse_h, fma(u2, outer_shape, 3.2F), inverse_r * (-1.0F / 15));
      const float softened_depth = u < 0.5F ? inner_depth : outer_depth;
      const float depth = u < 1 ? softened_depth : inverse_r;
      const float mesh_depth = split.potential(r2);
      sum.depth = fma(source.mass, depth - (r2 < split.cut2 ? mesh_depth : inverse_r), sum.depth);
    }
  }
};

}  // namespace parallax::gravity
