#pragma once

#include <optional>

#include "engine/physics/boundary/isolation.hpp"

// Moves the outliers of an open system between its frame and a wider one on rank 0. All ranks make
// each call together.
namespace parallax::run {

Bulk bulk_of(const Particles& particles);

struct Split {
  double radius;
  Index leaving;
};

/// Centres the frame of `near` on most of its particles, narrows it, and moves those beyond a
/// radius to `far`. The radius resolves `finest`, the smallest softening, and the gas, but is
/// doubled until those beyond are a fringe and `isolated`. Returns nothing, and changes nothing, if
/// that gains no resolution.
std::optional<Split> split_off(Particles& near, double finest, const Outlook& outlook,
                               Particles& far);

/// Whether those in `far` are still `isolated`. The rim of `near` lies beyond `rim_radius`.
bool still_isolated(const Particles& far, const Particles& near, double rim_radius,
                    const Outlook& outlook);

/// Moves the particles within a sphere back.
void rejoin(Particles& far, const Vec3d& centre, double radius, Particles& near);

/// For the analysis of a snapshot: leaves out, by the same rule, the outliers that would blur its
/// links. Throws InputError if that does not help. A length of zero stands for no links.
Particles without_distant(Particles particles, double linking_length);

}  // namespace parallax::run
