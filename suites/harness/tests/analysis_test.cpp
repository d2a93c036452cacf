#include <gmock/gmock.h>
#include <omp.h>

#include <cmath>
#include <numbers>
#include <numeric>
#include <random>

#include "suites/harness/measures/force_errors.hpp"
#include "suites/harness/measures/particles.hpp"
#include "suites/harness/measures/power_spectrum.hpp"
#include "suites/harness/measures/projected_map.hpp"
#include "suites/tests/fixtures.hpp"

namespace parallax::suites {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using Triple = std::array<double, 3>;

constexpr double kBox = 10;
constexpr double kFundamental = 2 * std::numbers::pi / kBox;

io::ParticleSet snapshot_of(const std::vector<Triple>& positions) {
  io::ParticleSet snapshot;
  snapshot.header.time = 1;
  snapshot.header.box.fill(kBox);
  io::ParticleArrays& particles = snapshot.particles;
  particles.coordinates = positions;
  particles.velocities.resize(positions.size());
  particles.masses.assign(positions.size(), 2);
  particles.types.assign(positions.size(), 1);
  particles.ids.resize(positions.size());
  std::iota(particles.ids.rbegin(), particles.ids.rend(), 1);
  return snapshot;
}

io::ParticleSet random_snapshot(std::size_t count) {
  std::mt19937 random(1);
  std::uniform_real_distribution<double> coordinate(-0.1, kBox + 0.1);
  std::vector<Triple> positions(count);
  for (Triple& position : positions) {
    for (double& x : position) x = coordinate(random);
  }
  return snapshot_of(positions);
}

TEST(PowerSpectrum, OfOneParticleIsFlatUpToTheNyquistFrequency) {
  const PowerSpectrum spectrum = measure_spectrum(snapshot_of({{1.23, 9.99, -0.4}}), 32);
  ASSERT_EQ(spectrum.k.size(), 15U);
  EXPECT_THAT(spectrum.power, testing::Each(DoubleNear(1000, 5)));
  EXPECT_THAT(spectrum.below(8).power, testing::Each(DoubleNear(1000, 0.2)));
  EXPECT_EQ(spectrum.below(8).k.size(), 7U);
}

TEST(PowerSpectrum, FirstShellMatchesADirectSumOverItsModes) {
  const io::ParticleSet snapshot = random_snapshot(50);
  double power = 0;
  double k = 0;
  for (int mode = 0; mode < 27; ++mode) {
    const std::array<int, 3> n{mode / 9 - 1, mode / 3 % 3 - 1, mode % 3 - 1};
    if (n == std::array<int, 3>{}) continue;
    std::array<double, 2> sum{};
    for (const Triple& x : snapshot.particles.coordinates) {
      const double phase = kFundamental * std::inner_product(x.begin(), x.end(), n.begin(), 0.0);
      sum = {sum[0] + std::cos(phase) / 50, sum[1] + std::sin(phase) / 50};
    }
    power += 1000 * (sum[0] * sum[0] + sum[1] * sum[1]) / 26;
    k += kFundamental * std::hypot(n[0], n[1], n[2]) / 26;
  }
  const PowerSpectrum spectrum = measure_spectrum(snapshot, 32);
  EXPECT_NEAR(spectrum.power[0] / power, 1, 1e-5);
  EXPECT_NEAR(spectrum.k[0], k, 1e-12);
  EXPECT_THAT(bin_spectrum([](double x) { return x; }, kBox, 32).power,
              testing::Pointwise(DoubleNear(1e-10), spectrum.k));
}

TEST(PowerSpectrum, HasTheSameBitsOnAnyNumberOfThreads) {
  const io::ParticleSet snapshot = random_snapshot(20'000);
  const int usual = omp_get_max_threads();
  omp_set_num_threads(1);
  const PowerSpectrum alone = measure_spectrum(snapshot, 128);
  omp_set_num_threads(3);
  EXPECT_EQ(measure_spectrum(snapshot, 128).power, alone.power);
  omp_set_num_threads(usual);
}

TEST(PowerSpectrum, RefusesAnEmptyBox) {
  EXPECT_THROW(measure_spectrum(snapshot_of({}), 8), RunError);
}

TEST(ProjectedMap, OfTheBoxHoldsAllItsMass) {
  const auto map = project_mass(random_snapshot(500), {{5, 5, 5}, kBox, 20});
  EXPECT_NEAR(std::accumulate(map.begin(), map.end(), 0.0) * 0.5 * 0.5, 500 * 2, 1e-9);
}

TEST(ProjectedMap, OfARegionReachesAcrossTheBoundaryAndLeavesOutTheRest) {
  const io::ParticleSet snapshot = snapshot_of({{0.5, 9.5, 0.2}, {0.5, 0.5, 5}, {3, 0.5, 0}});
  EXPECT_THAT(project_mass(snapshot, {{0, 0, 0}, 2, 2}), ElementsAre(0, 2, 0, 0));
}

TEST(ProjectedMap, DifferenceIsTheMisplacedShareOfTheMass) {
  EXPECT_EQ(map_difference({2, 2}, {1, 3}), 0.5);
  EXPECT_TRUE(std::isnan(map_difference({}, {})));
}

TEST(Particles, AreReadInTheOrderOfTheirIds) {
  const ScratchFolder folder;
  const io::ParticleSet written = snapshot_of({{1, 1, 1}, {2, 2, 2}});
  io::write_snapshot(folder.path() / "two.hdf5", written.header, written.particles);
  const io::ParticleArrays read = read_in_id_order(folder.path() / "two.hdf5").particles;
  EXPECT_THAT(read.ids, ElementsAre(1, 2));
  EXPECT_THAT(read.coordinates, ElementsAre(Triple{2, 2, 2}, Triple{1, 1, 1}));
}

TEST(Particles, DifferInASingleBit) {
  const io::ParticleArrays a = random_snapshot(9).particles;
  io::ParticleArrays b = a;
  EXPECT_EQ(count_differing(a, b), 0);
  b.velocities[3][1] = -0.0F;
  b.coordinates[5][2] = std::nextafter(b.coordinates[5][2], 0);
  EXPECT_EQ(count_differing(a, b), 2);
  EXPECT_TRUE(std::isnan(count_differing({}, {})));
  EXPECT_THROW(count_differing(a, {}), RunError);
}

TEST(Particles, ArePerturbedByNoMoreThanRounding) {
  const io::ParticleSet original = random_snapshot(100);
  io::ParticleSet perturbed = original;
  perturb_at_rounding_level(perturbed, 1);
  EXPECT_EQ(count_differing(original.particles, perturbed.particles), 100);
  for (std::size_t i = 0; i < 100; ++i) {
    EXPECT_THAT(perturbed.particles.coordinates[i],
                testing::Pointwise(DoubleNear(6e-8 * kBox), original.particles.coordinates[i]));
  }
}

TEST(ForceErrors, AreMeasuredAgainstThePhysicalAcceleration) {
  io::ParticleSet pair = snapshot_of({{1, 1, 1}, {1.01, 1, 1}});
  pair.header.time = 0.5;
  const ForceSample exact = sample_exact_forces(pair, 1e-4, 2, 1);
  EXPECT_THROW(force_errors(pair.particles, exact), RunError);

  const auto newton = static_cast<float>(kGravity * 2 / (0.005 * 0.005));
  pair.particles.accelerations = {{newton, 0, 0}, {-newton, 0.03F * newton, 0}};
  EXPECT_THAT(force_errors(pair.particles, exact),
              ElementsAre(DoubleNear(0, 1e-6), DoubleNear(0.03, 1e-6)));
  pair.particles.ids[0] = 7;
  EXPECT_THROW(force_errors(pair.particles, exact), RunError);
}

TEST(ForceErrors, DifferencesOfWeakForcesCountAgainstTheMedianForce) {
  io::ParticleArrays reference = random_snapshot(3).particles;
  io::ParticleArrays other = reference;
  reference.accelerations = {{0, 0, 0}, {2, 0, 0}, {8, 0, 0}};
  other.accelerations = {{0, 1, 0}, {2, 0, 0}, {8, 0, 1}};
  EXPECT_THAT(force_differences(other, reference), ElementsAre(0.5, 0, 0.125));
}

}  // namespace
}  // namespace parallax::suites
