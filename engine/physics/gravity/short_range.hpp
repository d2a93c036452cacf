#pragma once

#include <optional>
#include <vector>

#include "base/timers.hpp"
#include "engine/exec/pair_driver.hpp"
#include "engine/particles/particles.hpp"
#include "engine/physics/gravity/essential_trees.hpp"
#include "engine/physics/gravity/multipole_force.hpp"
#include "engine/physics/gravity/softening.hpp"
#include "engine/tree/groups.hpp"

namespace parallax::gravity {

/// The tree's part of gravity: what a mesh leaves, or all of it in an open frame.
class ShortRange {
 public:
  /// `cut` is the mesh's. Without one, the opening criterion needs an earlier acceleration.
  ShortRange(double gravity_constant, std::optional<Cut> cut, double tolerance)
      : gravity_constant_(gravity_constant), cut_(cut), tolerance_(tolerance) {}

  struct Request {
    Selection active;
    tree::Age age{};
    Softening softening;
    bool with_energy = false;  ///< Needs all particles active, and a new tree.
    bool estimate = false;     ///< Opens by angle alone, to give the next call its accelerations.
  };

  struct Result {
    std::vector<exec::Pending<std::int64_t>> interactions;  ///< On this rank, by pass.
    double energy;  ///< Its share of the comoving potential energy, if asked for.
  };

  /// Sets the short-range acceleration of the active particles.
  Result accelerate(Particles& particles, const tree::Tree& tree, const domain::Owners& owners,
                    const Request& request, Timers& timers);

 private:
  [[nodiscard]] double energy(const Particles& particles, const Softening& softening,
                              exec::View<const float> depth) const;

  double gravity_constant_;
  std::optional<Cut> cut_;
  double tolerance_;
  tree::Groups groups_;
  EssentialTrees others_;
  exec::PairDriver<FarSource, NearSource> driver_;
  exec::PairDriver<FarSource, RichSource> multipole_driver_;
};

}  // namespace parallax::gravity
