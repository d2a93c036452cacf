#include <gtest/gtest.h>

#include <numbers>
#include <random>

#include "engine/exec/mesh_layout.hpp"
#include "engine/tests/systems.hpp"
#include "reference/direct_sum.hpp"
#include "reference/ewald.hpp"

// The TreePM limits are those that the project promises for a smooth box, where it is least
// accurate: 0.25% in the median and 1.5% at the 99th percentile.
namespace parallax::testing {
namespace {

Errors periodic_errors(const RunConfig& config, const io::ParticleSet& system) {
  const auto targets = first_indices(std::min<std::size_t>(600, system.particles.size()));
  return {simulate(config, system).last(),
          reference::ewald_accelerations(point_masses(system.particles, config.gravity.softening),
                                         system.header.box, targets)};
}

Errors open_errors(const RunConfig& config, const io::ParticleSet& system) {
  return {simulate(config, system).last(),
          reference::direct_accelerations(point_masses(system.particles, config.gravity.softening),
                                          first_indices(system.particles.size()))};
}

void expect_promised_accuracy(const Errors& errors) {
  EXPECT_LT(errors.percentile(50), 0.0025);
  EXPECT_LT(errors.percentile(99), 0.015);
}

TEST(TreePm, MatchesEwaldInCubesAndBricks) {
  for (const Vec3d sides : {Vec3d{1, 1, 1}, Vec3d{3e4, 3e4, 3e4}, Vec3d{2.9, 1, 1.7}}) {
    SCOPED_TRACE(sides.x);
    expect_promised_accuracy(periodic_errors(code_config(GravityMethod::kTreePm, 0.002 * sides.y),
                                             clumpy_box(6000, sides, 1)));
  }
}

// For particles at random, the mesh's Hockney-Eastwood error falls by 1.45 or more with each cell
// that the cut grows, and by 27 in all. A median of 600 is good to 5%, and the tree adds to it.
TEST(TreePm, ErrorFallsWithTheCut) {
  io::ParticleSet system;
  system.header.box = {1, 1, 1};
  std::mt19937 random(6);
  std::uniform_real_distribution<double> uniform;
  for (int i = 0; i < 4096; ++i)
    add(system, {uniform(random), uniform(random), uniform(random)}, {}, 1);
  RunConfig config = code_config(GravityMethod::kTreePm, 0.002);
  const auto truth =
      reference::ewald_accelerations(point_masses(system.particles, config.gravity.softening),
                                     system.header.box, first_indices(600));
  std::vector<double> medians;
  for (int cut = kShortestCut; cut <= kLongestCut; ++cut) {
    config.gravity.cut = cut;
    config.gravity.tolerance = default_tolerance(config.gravity.method, cut);
    const double median = Errors(simulate(config, system).last(), truth).percentile(50);
    EXPECT_LT(median, medians.empty() ? 1 : medians.back() / 1.25) << cut;
    medians.push_back(median);
  }
  EXPECT_LT(medians.back(), medians.front() / 20);
}

// A shift by whole cells leaves the mesh force alone, but changes which pairs cross the boundary.
// With an exact tree, only float rounding may tell the two apart.
TEST(TreePm, FindsEveryImageWhenTheCutIsHalfTheBox) {
  RunConfig config = code_config(GravityMethod::kTreePm, 0.002);
  config.gravity.mesh = 8;
  config.gravity.tolerance = 0;
  io::ParticleSet system = clumpy_box(600, splat(1.0), 2);
  std::vector<reference::Vector> unshifted;
  const Outcome before = simulate(config, system);
  for (const auto& [x, y, z] : before.last().accelerations) unshifted.push_back({x, y, z});
  for (auto& x : system.particles.coordinates) x = {x[0] + 0.5, x[1] + 0.375, x[2] + 0.125};
  EXPECT_LT(Errors(simulate(config, system).last(), unshifted).percentile(100), 1e-4);
}

TEST(TreePm, ChoosesNoMeshFinerThanTheSoftening) {
  expect_promised_accuracy(
      periodic_errors(code_config(GravityMethod::kTreePm, 0.06), clumpy_box(8000, splat(1.0), 3)));
}

TEST(TreePm, SoftensBeyondTheCut) {
  RunConfig config = code_config(GravityMethod::kTreePm, 0.03);
  config.gravity.mesh = 64;
  expect_promised_accuracy(periodic_errors(config, clumpy_box(2000, splat(1.0), 3)));
}

io::ParticleSet with_three_types(io::ParticleSet system) {
  for (std::size_t i = 0; i < system.particles.size(); ++i) {
    system.particles.types[i] = i % 7 == 0 ? 2 : i % 11 == 0 ? 5 : 1;
    system.particles.masses[i] *= i % 7 == 0 ? 8.0F : i % 11 == 0 ? 0.0F : 1.0F;
  }
  return system;
}

TEST(TreePm, UsesTheLargerSofteningOfAPair) {
  RunConfig config = code_config(GravityMethod::kTreePm, 0);
  config.gravity.softening = {0, 0.001, 0.01, 0, 0, 0.004};
  expect_promised_accuracy(
      periodic_errors(config, with_three_types(clumpy_box(6000, splat(1.0), 4))));
}

TEST(TreePm, SurvivesACellThatOverflowsTheFirstDeposit) {
  io::ParticleSet system = clumpy_box(600, splat(1.0), 5);
  for (int i = 0; i < 3000; ++i) add(system, splat(0.515625), {}, 1.0 / 600);
  expect_promised_accuracy(periodic_errors(code_config(GravityMethod::kTreePm, 0.002), system));
}

TEST(OpenTree, MatchesTheDirectSum) {
  expect_promised_accuracy(
      open_errors(code_config(GravityMethod::kTree, 0.01), plummer_sphere(4000, 1)));
}

// With nothing approximated, only float rounding is left: 6e-8 times the root of the number of
// terms, times their cancellation. The lists are also far longer than their first room.
TEST(OpenTree, IsExactAtZeroTolerance) {
  RunConfig config = code_config(GravityMethod::kTree, 0);
  config.gravity.softening = {0, 0.02, 0.5, 0, 0, 0.1};
  config.gravity.tolerance = 0;
  const io::ParticleSet system = with_three_types(plummer_sphere(4000, 2));
  EXPECT_LT(open_errors(config, system).percentile(100), 1e-4);
  const double energy =
      reference::direct_potential_energy(point_masses(system.particles, config.gravity.softening));
  EXPECT_NEAR(simulate(config, system).energies.at(0).potential / energy, 1, 1e-5);
}

TEST(OpenTree, ErrorFallsWithTheTolerance) {
  RunConfig config = code_config(GravityMethod::kTree, 0.01);
  const io::ParticleSet system = plummer_sphere(4000, 3);
  const double usual = open_errors(config, system).percentile(50);
  config.gravity.tolerance /= 16;
  EXPECT_LT(open_errors(config, system).percentile(50), usual / 4);
}

/// A lattice whose masses vary as 1 + cos(2 pi n x) / 2, in a unit box of unit mean density.
io::ParticleSet density_wave(int side, int n) {
  io::ParticleSet system;
  system.header.box = {1, 1, 1};
  for (int i = 0; i < side * side * side; ++i) {
    const Vec3d place = (exec::unflatten(i, side, side).as<double>() + splat(0.25)) * (1.0 / side);
    add(system, place, {},
        (1 + std::cos(2 * std::numbers::pi * n * place.x) / 2) / std::pow(side, 3));
  }
  return system;
}

// With one particle per cell the response is known: the four-point difference, times the window
// squared unless that is divided out. The aliases of this mode change it by under 0.1%.
TEST(PureMesh, RespondsToAWaveWithOrWithoutTheWindow) {
  constexpr int kSide = 16;
  constexpr int kMode = 2;
  constexpr double kPi = std::numbers::pi;
  const io::ParticleSet system = density_wave(kSide, kMode);
  const double phase = 2 * kPi * kMode / kSide;
  const double difference = (8 * std::sin(phase) - std::sin(2 * phase)) / (6 * phase);
  const double window2 = std::pow(std::sin(phase / 2) / (phase / 2), 6);
  for (const bool deconvolve : {true, false}) {
    RunConfig config = code_config(GravityMethod::kPm, 0);
    config.gravity.mesh = kSide;
    config.gravity.deconvolve = deconvolve;
    const io::ParticleArrays result = simulate(config, system).last();
    const double amplitude = difference * (deconvolve ? 1 : window2) / kMode;
    for (std::size_t i = 0; i < result.size(); ++i) {
      const double expected = -amplitude * std::sin(2 * kPi * kMode * result.coordinates[i][0]);
      ASSERT_LT(length(to_vec(result.accelerations[i]) - Vec3d{expected, 0, 0}), 1e-3 * amplitude);
    }
  }
}

// A simple cubic lattice has the energy 2.837297 G m^2 / (2 spacing) per particle (its Madelung
// constant). The mesh's self-energy, 2.07 G m^2 / (2 cut), is good to a few per cent.
TEST(TreePm, GivesALatticeItsMadelungEnergy) {
  constexpr int kSide = 8;
  const io::ParticleSet system = density_wave(kSide, 0);
  const double mass = system.particles.masses[0];
  const double expected = 2.837297 * mass * mass * kSide / 2 * std::pow(kSide, 3);
  const double energy =
      simulate(code_config(GravityMethod::kTreePm, 1e-3), system).energies.at(0).potential;
  EXPECT_NEAR(energy / expected, 1, 0.02);
}

}  // namespace
}  // namespace parallax::testing
