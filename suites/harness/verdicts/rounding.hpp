#pragma once

#include "suites/harness/verdicts/check.hpp"

// How far two correct builds may differ, as a relative error, before chaos acts.
namespace parallax::suites {

inline constexpr double kRoundingOfForce = 4e-5;

/// Between the builds of OpenGadget3, in section 3.2 of its GPU paper.
inline constexpr double kPublishedInSmoothFlow = 1e-5;

/// For the force on the worst particle.
inline Limit other_tree_node() {
  return {0.018,
          "Theory: rounding may open a tree node in one build only, and a node's "
          "quadrupole is at most 3 times the opening tolerance of 0.6%."};
}

}  // namespace parallax::suites
