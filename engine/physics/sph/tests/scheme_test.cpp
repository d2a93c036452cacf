#include <gtest/gtest.h>

#include <numbers>

#include "base/quadrature.hpp"
#include "engine/physics/sph/smoothing_kernel.hpp"
#include "engine/physics/sph/switches.hpp"

namespace parallax::sph {
namespace {

TEST(SmoothingKernel, AgreesWithItsFacts) {
  constexpr double kRounding = 2e-6;  // Of floats, in sums whose terms cancel tenfold.
  for (std::size_t number = 0; number < kKernels.size(); ++number) {
    const KernelFacts& facts = kKernels[number];
    SCOPED_TRACE(facts.name);
    const auto at = [&](double q) {
      return kernel_at(static_cast<KernelShape>(number), static_cast<float>(q));
    };
    const auto moment = [&](int power) {
      return 4 * std::numbers::pi * facts.norm *
             integrate([&](double q) { return at(q).weight * std::pow(q, 2 + power); }, 0, 1, 6);
    };
    EXPECT_NEAR(moment(0), 1, kRounding);
    EXPECT_NEAR(2 * std::sqrt(moment(2) / 3) * facts.support_per_h, 1, kRounding);
    for (int sixths = 0; sixths < 6; ++sixths) {
      const double fallen = integrate([&](double q) { return at(q).fall; }, sixths / 6.0,
                                      1 - sixths / 6.0, 6 - sixths);
      EXPECT_NEAR(fallen, at(sixths / 6.0).weight, kRounding);
    }
    EXPECT_NEAR(at(0).weight, facts.centre, kRounding);
    for (const double beyond : {1.0, 1.001, 1e9}) {
      EXPECT_EQ(at(beyond).weight, 0);
      EXPECT_EQ(at(beyond).fall, 0);
    }
  }
}

GasState quiet_gas() {
  GasState gas{};
  gas.support = 1;
  gas.signal = 2;
  return gas;
}

TEST(Viscosity, RisesInAShockAndDecaysAfterIt) {
  GasState gas = quiet_gas();
  switch_viscosity(gas, {-0.01F, 0, 1, {}}, 0.1F, 2);
  EXPECT_NEAR(gas.alpha, 0.8, 1e-3);
  switch_viscosity(gas, {-3, 0, 1, {}}, 0.1F, 2);
  EXPECT_NEAR(gas.viscosity, 2, 1e-3);
  const float peak = gas.alpha;
  for (int step = 0; step < 1000; ++step) switch_viscosity(gas, {0, 0, 1, {}}, 0.01F, 2);
  EXPECT_NEAR(gas.alpha / peak, std::exp(-1.0), 1e-3);
}

TEST(Viscosity, StaysOffInShearAndInExpansion) {
  GasState sheared = quiet_gas();
  sheared.alpha = 1;
  switch_viscosity(sheared, {-0.01F, 10, 1, {}}, 0.1F, 2);
  EXPECT_LT(sheared.viscosity, 1e-3);
  GasState expanding = quiet_gas();
  expanding.divergence = 9;
  switch_viscosity(expanding, {3, 0, 1, {}}, 0.1F, 2);
  EXPECT_EQ(expanding.viscosity, 0);
}

TEST(Conduction, SparesOnlyTheGradientThatGravityExplains) {
  const Flow flow{0, 0, 1, {0, 0, 0.6F}};
  EXPECT_FLOAT_EQ(conduction_of(flow, 1, {}), 0.2F);
  EXPECT_FLOAT_EQ(conduction_of(flow, 1, {5, 0, -5}), 0.2F);
  EXPECT_FLOAT_EQ(conduction_of(flow, 1, {0, 0, 0.3F}), 0.2F / 32);
  EXPECT_EQ(conduction_of(flow, 1, flow.energy_gradient), 0);
  EXPECT_EQ(conduction_of({0, 0, 0, {1, 0, 0}}, 1, {}), 1);
}

}  // namespace
}  // namespace parallax::sph
