#pragma once

#include <vector>

#include "engine/particles/particles.hpp"

// Decides whether outliers are stragglers, whose forces on each other can be left out.
namespace parallax::run {

/// How particles can act on each other in the rest of a run. By default they do not.
struct Outlook {
  double duration = 0;  ///< As a drift factor, which serves as the time in these tests.
  double gravity = 0;   ///< The gravitational constant.
  double softening = 0;
  double gamma = 0;  ///< Zero without gas.
  double scale_factor = 1;
  double linking_length = 0;     ///< Of an analysis.
  bool first_step = false;       ///< If so, gas is as it was read, but for support and density.
  bool holds_entropies = false;  ///< Whether gas holds entropies in place of energies.
};

/// A particle in space.
struct Body {
  Vec3d place, velocity;
  double mass;
  double signal2;  ///< Of gas: about the square of its fastest wave's speed.
  bool gas;
  bool unknown;  ///< Gas whose first density is not yet resolved.
};

/// Gathers the chosen particles of all ranks on rank 0.
std::vector<Body> bodies_of(const Particles& particles, Selection chosen, const Outlook& outlook);

/// A system as a point mass.
struct Bulk {
  double mass = 0;
  Vec3d place{}, velocity{};
};

/// Whether it is accurate enough to let the `distant` bodies and the bulk attract each other as
/// point masses, with no other force. `rim` is the outermost part of the bulk, and `size` its
/// median radius. All ranks get the answer.
bool isolated(std::vector<Body> distant, const std::vector<Body>& rim, const Bulk& bulk,
              double size, const Outlook& outlook);

}  // namespace parallax::run
