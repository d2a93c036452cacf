#pragma once

#include <vector>

#include "engine/analysis/halos/forest.hpp"

namespace parallax::halos {

/// A subhalo has at least this many particles.
inline constexpr LocalIndex kLeastSubhalo = 20;

/// The regions inside a density contour through a saddle point (Springel et al. 2001), and each
/// whole set. They nest, and each is a run of `order`.
struct Candidates {
  std::vector<LocalIndex> order;
  std::vector<std::vector<tree::Span>> by_depth;  ///< Depth 0 has the whole sets.
};

Candidates find_candidates(const std::vector<Slope>& slopes, const std::vector<LocalIndex>& starts);

}  // namespace parallax::halos
