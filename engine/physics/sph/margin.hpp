#pragma once

#include "engine/physics/sph/search.hpp"
#include "engine/tree/node_maxima.hpp"

namespace parallax::sph {

/// Warps list the neighbours before the supports are found, so they list a little more. The lists
/// then serve the whole step, except near the particles whose support has outgrown that margin.
class Margin {
 public:
  /// Over the support. It lists 1.5% more pairs than are needed.
  static constexpr float kReach = 1.005F;

  /// Lists are added behind those that were made ahead for at most one target in this many, which
  /// bounds their memory.
  static constexpr Index kFew = 4;

  /// The same groups, with the radii of the lists.
  Search widen(const tree::Tree& tree, const Search& search);

  /// By group, whether it needs new lists for the supports that `search` has now. Empty if so many
  /// do that all should get them.
  exec::View<const std::uint8_t> stale_groups(const tree::Tree& tree, const Search& search);

 private:
  exec::Buffer<float> reach_;
  tree::NodeMaxima node_reach_;
  exec::Buffer<std::uint8_t> stale_;
};

}  // namespace parallax::sph
