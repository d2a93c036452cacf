#pragma once

#include <list>

#include "engine/domain/owners.hpp"
#include "engine/physics/gravity/multipole.hpp"
#include "engine/physics/gravity/opening.hpp"

namespace parallax::gravity {

/// The locally essential trees (Warren & Salmon 1993): what this rank's groups need of the trees of
/// others. Each group near an edge goes to the ranks there, which walk for it, and send back the
/// blocks that any such walk has reached, with the particles of the opened leaves.
class EssentialTrees {
 public:
  /// Returns while the answers are on their way. All ranks must call it, with groups or without.
  /// Either all ranks have `multipoles` of their nodes, or none.
  void request(const domain::Owners& owners, const tree::TreeView& own_tree,
               exec::View<const Multipole> multipoles, const WalkRules& rules,
               exec::View<const Viewpoint> groups);

  /// Waits for the answers, and joins them into one tree, in which nothing moves. Only its leaves
  /// have ranges of particles.
  tree::TreeView receive();

  /// Of that tree's nodes.
  [[nodiscard]] exec::View<const Multipole> multipoles() const { return multipoles_.view(); }

  /// Waits until the others have taken their answers, so call it late.
  void finish();

  /// Those that asked.
  [[nodiscard]] Selection edge_groups() const { return Selection::of(edge_groups_); }

  /// A particle, or a node that acts as one.
  struct Ghost {
    Vec3i position;
    float mass;
    std::int32_t type;
  };

 private:
  /// Of one rank's answer.
  struct Size {
    LocalIndex blocks, ghosts;
  };

  std::vector<Size> answer(const tree::TreeView& own_tree, exec::View<const Multipole> multipoles,
                           const WalkRules& rules, exec::View<const Viewpoint> visitors,
                           const std::vector<domain::SendCount>& askers);
  void start_deliveries(const domain::Route& asked, const std::vector<Size>& answers, bool expands);

  exec::Buffer<LocalIndex> edge_groups_;
  exec::Buffer<tree::Block> leaving_blocks_, blocks_;
  exec::Buffer<Ghost> leaving_ghosts_, ghosts_;
  exec::Buffer<Multipole> leaving_multipoles_, multipoles_;
  std::list<domain::Delivery> deliveries_;
  /// Where each answer starts. The blocks that join the answers come before them.
  exec::Buffer<LocalIndex> first_blocks_, first_ghosts_;
  Index joints_ = 0;
  exec::Buffer<std::int32_t> x_, y_, z_;
  exec::Buffer<float> mass_;
  exec::Buffer<std::uint8_t> type_;
};

}  // namespace parallax::gravity
