#pragma once

#include <optional>

#include "engine/domain/owners.hpp"
#include "engine/physics/gravity/opening.hpp"
#include "engine/tree/curve_order.hpp"

namespace parallax::gravity {

/// The locally essential trees (Warren & Salmon 1993): what this rank's groups need of the trees of
/// others. Each group near an edge goes to the ranks there, which walk for it, and send back the
/// leaves of the part of their tree that any such walk has opened.
class EssentialTrees {
 public:
  /// Returns while the answers are on their way. All ranks must call it, with groups or without.
  void request(const domain::Owners& owners, const tree::TreeView& own_tree, const WalkRules& rules,
               exec::View<const Viewpoint> groups);

  /// Waits for the answers, and builds one tree of them, in which nothing moves.
  tree::TreeView receive(const Frame& frame);

  /// Those that asked.
  [[nodiscard]] Selection edge_groups() const { return Selection::of(edge_groups_); }

  /// A particle, or a node that acts as one.
  struct Ghost {
    Vec3i position;
    float mass;
    std::int32_t type;
  };

 private:
  exec::Buffer<LocalIndex> edge_groups_;
  exec::Buffer<Ghost> leaving_, arriving_;
  std::optional<domain::Delivery> delivery_;
  tree::CurveOrder curve_;
  Particles ghosts_;
  tree::Tree tree_;
};

}  // namespace parallax::gravity
