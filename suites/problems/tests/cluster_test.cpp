#include <gmock/gmock.h>

#include <random>

#include "suites/harness/measures/projected_map.hpp"
#include "suites/problems/cluster/checks.hpp"
#include "suites/problems/wmap7.hpp"
#include "suites/tests/fixtures.hpp"

namespace parallax::suites::cluster {
namespace {

using testing::ElementsAre;

/// A singular isothermal sphere across the box's corner, whose entropy has the slope 4/3.
class IsothermalCluster : public testing::Test {
 protected:
  static constexpr int kEach = 8000;  // Of gas and of dark matter, out to twice R200.
  static constexpr double kRadius = 1000;

  IsothermalCluster() {
    std::mt19937 random(1);
    std::normal_distribution<double> normal;
    today.header.box = {1e4, 1e4, 1e4};
    io::ParticleArrays& particles = today.particles;
    const double baryons = kWmap7.omega_b / kWmap7.omega_m;
    for (int i = 0; i < 2 * kEach; ++i) {
      const Point way{normal(random), normal(random), normal(random)};
      const double scale =
          2 * kRadius * (i % kEach + 0.5) / kEach / std::hypot(way[0], way[1], way[2]);
      particles.coordinates.push_back({way[0] * scale, way[1] * scale, way[2] * scale});
      particles.ids.push_back(i);
      particles.types.push_back(i < kEach ? 0 : 1);
      particles.masses.push_back(2 * parent.mass / kEach * (i < kEach ? baryons : 1 - baryons));
    }
    particles.gas_energies = particles.gas_densities = std::vector<float>(kEach, 1);
    particles.gas_supports = std::vector<float>(kEach, 200);
  }

  std::vector<std::string> failures() {
    SuiteResult result;
    check_halo(today, parent, Build::kCpu, result);
    check_entropy(today, parent, Build::kCpu, result);
    return failed_checks(result);
  }

  io::ParticleSet today;
  ParentHalo parent{{9800, 100, 0},
                    200 * kCriticalDensityToday * 4 * std::numbers::pi / 3 * std::pow(kRadius, 3),
                    kRadius};
};

TEST_F(IsothermalCluster, HasItsMassSlopeAndGas) {
  EXPECT_THAT(failures(), testing::IsEmpty());
  const Halo halo = find_halo(today, parent);
  EXPECT_NEAR(halo.mass / parent.mass, 1, 0.002);  // A few particles.
  EXPECT_NEAR(halo.gas_fraction, 1, 0.002);
  const Statistics profiles = gas_profiles(today, halo.centre, shell_edges(today, parent));
  EXPECT_NEAR(entropy_slope(profiles, 0.2 * kRadius, kRadius), 4.0 / 3, 0.01);
  const std::vector<double> map = project_gas(today, {halo.centre, 5 * kRadius, 10});
  EXPECT_NEAR(std::reduce(map.begin(), map.end()) * 500 * 500 / today.particles.masses[0], kEach,
              0.1);
}

TEST_F(IsothermalCluster, HasASteadyCentreInASoftenedCore) {
  // Plummer's sphere, whose core has no peak but those of shot noise.
  constexpr double kCore = 400;
  std::mt19937 random(2);
  std::normal_distribution<double> normal;
  std::uniform_real_distribution<double> share(0, 0.9);
  constexpr int kDraws = 12;
  double square = 0;
  for (int draw = 0; draw < kDraws; ++draw) {
    for (Point& place : today.particles.coordinates) {
      const Point way{normal(random), normal(random), normal(random)};
      const double scale = kCore / std::sqrt(std::pow(share(random), -2.0 / 3) - 1) /
                           std::hypot(way[0], way[1], way[2]);
      place = {way[0] * scale, way[1] * scale, way[2] * scale};
    }
    for (const double coordinate : find_halo(today, parent).centre)
      square += std::pow(std::remainder(coordinate, 1e4), 2) / kDraws;
  }
  // Twice what was measured; the densest point is off by 47.
  EXPECT_LT(std::sqrt(square), 21);
}

TEST_F(IsothermalCluster, FailsWithOneHeavyParticleWithinR200) {
  today.particles.types[kEach + kEach * 6 / 10] = 2;
  EXPECT_THAT(failures(), testing::IsEmpty());
  today.particles.types[kEach + kEach * 4 / 10] = 2;
  EXPECT_THAT(failures(), ElementsAre("cpu.heavy_particles"));
}

TEST_F(IsothermalCluster, FailsWithAnotherMassOrTooLittleGas) {
  for (int i = 0; i < 2 * kEach; ++i) today.particles.masses[i] *= i < kEach ? 0.3F : 0.5F;
  EXPECT_THAT(failures(),
              ElementsAre("cpu.cluster_mass", "cpu.parent_mass", "cpu.baryon_fraction"));
}

TEST_F(IsothermalCluster, FailsIfItIsLopsided) {
  for (int i = kEach + kEach / 4; i < 2 * kEach; ++i)
    today.particles.coordinates[i][0] = std::abs(today.particles.coordinates[i][0]);
  EXPECT_THAT(failures(), ElementsAre("cpu.relaxed"));
}

TEST_F(IsothermalCluster, FailsIfItsEntropyIsTooFlat) {
  for (int i = 0; i < kEach; ++i)
    today.particles.gas_energies[i] = 1e6F / static_cast<float>(i + 1);
  EXPECT_THAT(failures(), ElementsAre("cpu.entropy_slope"));
}

}  // namespace
}  // namespace parallax::suites::cluster
