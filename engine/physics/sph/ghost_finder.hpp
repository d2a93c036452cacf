#pragma once

#include <optional>

#include "engine/domain/owners.hpp"
#include "engine/physics/sph/search.hpp"
#include "engine/tree/node_maxima.hpp"

namespace parallax::sph {

/// Where all particles of this rank are.
struct LocalTree {
  const tree::Tree& tree;
  tree::Age age;
  domain::Owners owners;
};

/// Finds the gas that may be a neighbour of active gas, here or on another rank, while no support
/// grows beyond its margin. The cost is in proportion to the active gas.
class GhostFinder {
 public:
  /// All ranks call it together. `all_active` says that `active` is known to be all their gas.
  void find(const Particles& particles, const LocalTree& where, Selection active, bool all_active);

  /// The local gas that this rank's active particles may need.
  [[nodiscard]] exec::View<const LocalIndex> own() const { return own_.view(); }

  /// The local gas that other ranks need as ghosts. Empty in a run on one rank.
  [[nodiscard]] const std::optional<domain::SendList>& exports() const { return exports_; }

  /// Whether `own` is all the gas that there is.
  [[nodiscard]] bool complete() const { return takes_all_ && domain::alone(); }

  /// The widest support in each node of the tree of all particles.
  const tree::NodeMaxima& node_supports(const Particles& particles, const tree::Tree& tree);

  /// Must follow every change of supports, and every build of the tree.
  void note_supports(const Particles& particles, const tree::Tree& tree, Selection changed);
  void note_new_tree() { supports_.forget(); }

  void exchange(Archive& archive) { supports_.exchange(archive, "gas.node_supports"); }

 private:
  tree::NodeMaxima supports_;  ///< Found when first needed.
  tree::Groups groups_;
  exec::Buffer<std::uint64_t> leaves_, needed_;
  exec::Buffer<LocalIndex> own_;
  std::optional<domain::SendList> exports_;
  bool takes_all_ = false;
};

}  // namespace parallax::sph
