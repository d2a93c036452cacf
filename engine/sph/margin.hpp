#pragma once

#include "engine/sph/search.hpp"
#include "engine/tree/node_maxima.hpp"

namespace parallax::sph {

/// Warps list the neighbours before the supports are found, so they list a little more. The lists
/// then serve the whole step, except near the particles whose support has outgrown that margin.
class Margin {
 public:
  /// The same groups, with the radii of the lists.
  Search widen(const tree::Tree& tree, const Search& search);

  /// Those radii, by slot.
  [[nodiscard]] exec::View<const float> reach() const { return reach_.view(); }

  /// By group, whether it needs new lists for the supports that `search` has now.
  exec::View<const std::uint8_t> stale_groups(const tree::Tree& tree, const Search& search);

 private:
  exec::Buffer<float> reach_;
  tree::NodeMaxima node_reach_;
  exec::Buffer<std::uint8_t> stale_;
};

}  // namespace parallax::sph
