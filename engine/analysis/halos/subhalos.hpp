#pragma once

#include <vector>

#include "engine/analysis/halos/catalogue.hpp"
#include "engine/analysis/halos/forest.hpp"

namespace parallax::halos {

/// What turns comoving offsets and masses into energies.
struct Dynamics {
  double gravity_constant;
  double a;
  double hubble;  ///< Zero without expansion.
  double softening;
};

struct BoundSet {
  std::vector<LocalIndex> points;  ///< The most bound first.
  Subhalo subhalo;                 ///< Its centre is an offset, as the points' are.
};

/// The self-bound parts of each set, none sharing a point. `velocity` is peculiar.
std::vector<BoundSet> find_bound_sets(const PointSets& sets, const std::vector<Vec3f>& velocity,
                                      const Dynamics& dynamics);

}  // namespace parallax::halos
