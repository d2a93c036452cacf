#include "base/cosmology.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "base/units.hpp"
#include "reference/growth.hpp"

namespace parallax {
namespace {

TEST(Cosmology, GrowthMatchesTheReference) {
  for (const double omega_m : {0.1, 0.3, 1.0}) {
    const Cosmology cosmology({omega_m, 0, 0.7});
    for (const double a : {0.001, 0.1, 0.7, 3.0}) {
      EXPECT_NEAR(cosmology.growth(a) / cosmology.growth(1) / reference::growth_factor(omega_m, a),
                  1, 1e-8);
      EXPECT_NEAR(cosmology.growth_rate(a), reference::growth_rate(omega_m, a), 1e-8);
    }
  }
}

TEST(Expansion, HasTheClosedFormsOfEinsteinDeSitter) {
  const Expansion expansion(CosmologicalParameters{1, 0, 0.7});
  const double line = std::log(0.01);
  const double span = std::log(25.0);
  EXPECT_NEAR(expansion.drift(line, span) * kHubble, 2 * (1 / 0.1 - 1 / 0.5), 1e-11);
  EXPECT_NEAR(expansion.kick(line, span) * kHubble, 2 * (0.5 - 0.1), 1e-12);
}

}  // namespace
}  // namespace parallax
