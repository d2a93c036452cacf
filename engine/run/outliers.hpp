#pragma once

#include <optional>

#include "engine/core/particles.hpp"

// Moves the outliers of an open system between its frame and a wider one on rank 0. All ranks make
// each call together.
namespace parallax::run {

/// A system as a point mass.
struct Bulk {
  double mass = 0;
  Vec3d place{}, velocity{};
};

Bulk bulk_of(const Particles& particles);

struct Split {
  double radius;
  Index leaving;
};

/// Centres the frame of `near` on most of its particles, narrows it, and moves those beyond a
/// radius to `far`. `softening` is the smallest. Returns nothing, and changes nothing, if that
/// gains no resolution, or if those are more than a fringe of the system.
std::optional<Split> split_off(Particles& near, double softening, bool has_gas, Particles& far);

/// Moves the particles within a sphere back.
void rejoin(Particles& far, const Vec3d& centre, double radius, Particles& near);

/// For the analysis of a snapshot: leaves out, by the same rule, the outliers that would blur its
/// links. Throws InputError if that does not help. A length of zero stands for no links.
Particles without_distant(Particles particles, double linking_length);

}  // namespace parallax::run
