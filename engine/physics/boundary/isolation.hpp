#pragma once

#include <vector>

#include "engine/particles/particles.hpp"

// Tells stragglers, which may do without each other's forces, from a system of their own.
namespace parallax::run {

/// How particles can act on each other in the rest of a run. The defaults are for none of it.
struct Outlook {
  double duration = 0;  ///< As a drift factor, which is the time in all that follows.
  double gravity = 0;   ///< The constant.
  double softening = 0;
  double gamma = 0;  ///< Zero without gas.
  double scale_factor = 1;
  double linking_length = 0;     ///< Of an analysis.
  bool first_step = false;       ///< Gas is then as it was read, but for its support and density.
  bool holds_entropies = false;  ///< In place of energies.
};

/// A particle in space.
struct Body {
  Vec3d place, velocity;
  double mass;
  double signal2;  ///< Of gas: about the square of its fastest wave's speed.
  bool gas;
  bool unknown;  ///< Gas that has no density yet that it could keep.
};

/// Of all ranks, on rank 0.
std::vector<Body> bodies_of(const Particles& particles, Selection chosen, const Outlook& outlook);

/// A system as a point mass.
struct Bulk {
  double mass = 0;
  Vec3d place{}, velocity{};
};

/// Whether it will do that the `distant` bodies and the bulk attract each other as point masses,
/// and no more. `rim` is the outermost part of the bulk, and `size` its median radius. The answer
/// is of all ranks.
bool isolated(std::vector<Body> distant, const std::vector<Body>& rim, const Bulk& bulk,
              double size, const Outlook& outlook);

}  // namespace parallax::run
