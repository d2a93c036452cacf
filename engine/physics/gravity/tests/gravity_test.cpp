#include <gtest/gtest.h>

#include <numbers>
#include <random>

#include "engine/exec/mesh_layout.hpp"
#include "engine/io/transfer.hpp"
#include "engine/physics/gravity/multipole.hpp"
#include "engine/tests/systems.hpp"
#include "engine/tree/curve_order.hpp"
#include "engine/tree/tree.hpp"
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

TEST(TreePm, MatchesEwaldInAndAroundAKnotWithinTheSoftening) {
  for (const double radius : {1e-5, 1e-3}) {
    SCOPED_TRACE(radius);
    io::ParticleSet system;
    system.header.box = {1, 1, 1};
    const io::ParticleSet rest = clumpy_box(2000, splat(1.0), 1), knot = plummer_sphere(2000, 6);
    for (std::size_t i = 0; i < 2000; ++i) {
      add(system, to_vec(rest.particles.coordinates[i]), {}, 1.0 / 4000);
      const Vec3d offset = to_vec(knot.particles.coordinates[i]);
      if (norm2(offset) < 100) add(system, splat(0.5) + offset * radius, {}, 1.0 / 4000);
    }
    expect_promised_accuracy(periodic_errors(code_config(GravityMethod::kTreePm, 0.005), system));
  }
}

// For particles at random, the mesh's Hockney-Eastwood error falls by 1.45 or more with each cell
// that the cut grows up to eight, and by 27 in all. A median of 600 is good to 5%, and the tree
// adds to it. From there it falls at least as the cut's cube.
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
  const auto median_at = [&](int cut) {
    config.gravity.cut = cut;
    config.gravity.tolerance = default_tolerance(config.gravity.method, cut);
    return Errors(simulate(config, system).last(), truth).percentile(50);
  };
  std::vector<double> medians;
  for (int cut = kShortestCut; cut <= 8; ++cut) {
    const double median = median_at(cut);
    EXPECT_LT(median, medians.empty() ? 1 : medians.back() / 1.25) << cut;
    medians.push_back(median);
  }
  EXPECT_LT(medians.back(), medians.front() / 20);
  EXPECT_LT(median_at(kLongestCut), medians.back() / 8);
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

// A cube has no quadrupole, so as one node it errs only in the fourth order, by (s / d)^4 = 1e-4.
// If the split took it for a point, the error would be 1%.
TEST(TreePm, SplitsTheForceOfANodeAsThatOfItsParticles) {
  io::ParticleSet system;
  system.header.box = {1, 1, 1};
  add(system, {0.58, 0.47, 0.45}, {}, 1e-6);
  for (int i = 0; i < 7 * 7 * 7; ++i)
    add(system, splat(0.382) + exec::unflatten(i, 7, 7).as<double>() * 0.006, {}, 1.0 / 343);
  RunConfig config = code_config(GravityMethod::kTreePm, 0.001);
  config.gravity.mesh = 16;
  const auto pull_at = [&](double tolerance) {
    config.gravity.tolerance = tolerance;
    return to_vec(simulate(config, system).last().accelerations[0]);
  };
  const Vec3d by_particles = pull_at(0);
  const double error = length(pull_at(0.05) - by_particles) / length(by_particles);
  EXPECT_LT(error, 5e-4);
  EXPECT_GT(error, 5e-6) << "the cube was opened";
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

// The terms of order l are the means of s^l u^l P_l(cos), and their gradients follow by central
// differences. The nodes at the top have taken their moments through several levels. Floats leave
// some 1e-6 of terms that are up to 0.1, and the hexadecapole is about 1e-3.
TEST(Multipoles, GiveTheTermsOfLegendresSeries) {
  io::ParticleSet system = clumpy_box(2000, splat(1.0), 7);
  Particles particles = run::upload_particles(system.particles, Frame::open_cube({}, 2), 1);
  const exec::Scratch<tree::Key> keys(particles.size());
  tree::CurveOrder().sort(particles, keys.view());
  tree::Tree tree;
  tree.build(particles, keys.view());
  exec::Buffer<gravity::Multipole> on_device(tree.blocks().size() * tree::kOctants);
  gravity::find_multipoles(tree.view(particles, 0), on_device.view());
  const std::vector<gravity::Multipole> multipoles = exec::download(on_device.view());
  const std::vector<Position> positions = exec::download(particles.position.view());
  const tree::Block top = exec::download(tree.blocks()).front();

  for (int k = 0; k < tree::kOctants; ++k) {
    const auto series = [&](const Vec3d& u, int order) {
      double sum = 0;
      for (LocalIndex i = top.first[k]; i < top.first[k + 1]; ++i) {
        const Vec3d s = (top.centre[k] - to_narrow(positions[i])).as<double>() * kNarrowQuantum;
        const double c = dot(s, u), r2 = norm2(s) * norm2(u);
        sum += (3 * c * c - r2) / 2;
        if (order > 2) sum += c * (5 * c * c - 3 * r2) / 2;
        if (order > 3) sum += (35 * c * c * c * c - 30 * c * c * r2 + 3 * r2 * r2) / 8;
      }
      return 1 + sum / (top.first[k + 1] - top.first[k]);
    };
    const Vec3d u{1.25, -2, 1.5};
    for (const int order : {2, 3, 4}) {
      const auto terms = multipoles[k].at(u.as<float>(), static_cast<float>(order));
      EXPECT_NEAR(terms.value, series(u, order), 2e-6);
      for (int axis = 0; axis < 3; ++axis) {
        Vec3d step{};
        step[axis] = 1e-4;
        EXPECT_NEAR(terms.gradient[axis],
                    (series(u + step, order) - series(u - step, order)) / 2e-4, 2e-6);
      }
    }
  }
}

/// By each particle, in a step after the first.
double sources_met(RunConfig config, const io::ParticleSet& system) {
  config.time.max_step = config.time.end = 1e-9;
  return static_cast<double>(simulate(config, system).steps.back().interactions) /
         static_cast<double>(system.particles.size());
}

// Point masses would need all of the particles for this. The energy's errors average out, which
// leaves the rounding of floats: 6e-8 times the root of the number of terms.
TEST(OpenTree, MultipolesReachFiveDigitsWithAFractionOfTheSources) {
  RunConfig config = code_config(GravityMethod::kTree, 0.002);
  config.gravity.tolerance = 3e-6;
  const io::ParticleSet system = plummer_sphere(10000, 4);
  const reference::PointMasses masses = point_masses(system.particles, config.gravity.softening);
  const Outcome outcome = simulate(config, system);
  const Errors errors(outcome.last(), reference::direct_accelerations(masses, first_indices(1000)));
  EXPECT_LT(errors.percentile(50), 1e-5);
  EXPECT_LT(errors.percentile(99), 5e-5);
  EXPECT_NEAR(outcome.energies.at(0).potential / reference::direct_potential_energy(masses), 1,
              3e-6);
  EXPECT_LT(sources_met(config, system), 10000 / 3);
}

/// A Plummer sphere of 300, with a far smaller one of `count` and the same mass at (1, 0, 0).
io::ParticleSet with_knot(int count, double radius, int type = 1) {
  io::ParticleSet system = plummer_sphere(300, 5);
  for (const auto& x : plummer_sphere(count, 6).particles.coordinates)
    add(system, Vec3d{1, 0, 0} + to_vec(x) * radius, {}, 1.0 / count, type);
  return system;
}

TEST(OpenTree, TakesAKnotWithinTheSofteningAsAWhole) {
  const RunConfig config = code_config(GravityMethod::kTree, 0.05);
  for (const double radius : {0.0, 1e-4, 3e-3}) {
    SCOPED_TRACE(radius);
    const io::ParticleSet system = with_knot(2000, radius);
    expect_promised_accuracy(open_errors(config, system));
    const double energy = reference::direct_potential_energy(
        point_masses(system.particles, config.gravity.softening));
    EXPECT_NEAR(simulate(config, system).energies.at(0).potential / energy, 1, 0.0025);
    // Pair by pair, it would be ten times as many.
    EXPECT_LT(sources_met(config, with_knot(20000, radius)), 2 * sources_met(config, system));
  }
}

TEST(OpenTree, OpensForSofteningOnlyTheNodesThatMixIt) {
  RunConfig config = code_config(GravityMethod::kTree, 0);
  config.gravity.softening = {0, 0.001, 0.05};
  io::ParticleSet system = with_knot(4000, 1e-3, 2);
  system.particles.types.back() = 1;
  expect_promised_accuracy(open_errors(config, system));
  EXPECT_LT(sources_met(config, system), 4000 / 4);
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
