#include <gmock/gmock.h>

#include <algorithm>
#include <numbers>

#include "base/cosmology.hpp"
#include "base/tests/fixtures.hpp"
#include "engine/exec/mesh_layout.hpp"
#include "engine/ic/generate.hpp"
#include "engine/tests/systems.hpp"

namespace parallax::testing {
namespace {

using ::testing::HasSubstr;

constexpr double kPi = std::numbers::pi;

/// Two halves of a unit mass at apocentre, with unit semi-major axis: the period is 2 pi.
io::ParticleSet binary(double eccentricity) {
  const double speed = std::sqrt((1 - eccentricity) / (1 + eccentricity)) / 2;
  io::ParticleSet system;
  for (const double side : {1, -1})
    add(system, {side * (1 + eccentricity) / 2, 0, 0}, {0, side * speed, 0}, 0.5);
  return system;
}

TEST(Integration, AKeplerOrbitConvergesAtSecondOrder) {
  const io::ParticleSet system = binary(0.5);
  const auto miss = [&](int steps) {
    RunConfig config = code_config(GravityMethod::kTree, 0.01);
    config.time = {.start = 0, .end = 2 * kPi, .max_step = 2 * kPi / steps, .accuracy = 1e6};
    return length(to_vec(simulate(config, system).last().coordinates[0]) -
                  to_vec(system.particles.coordinates[0]));
  };
  EXPECT_NEAR(std::log2(miss(100) / miss(200)), 2, 0.05);
}

RunConfig plummer_config() {
  RunConfig config = code_config(GravityMethod::kTree, 0.02);
  config.time = {.start = 0, .end = 1, .max_step = 0.25};
  config.output.energy_every = 1;
  return config;
}

std::int64_t updates(const Outcome& outcome) {
  std::int64_t count = 0;
  for (const run::StepSummary& step : outcome.steps) count += step.active;
  return count;
}

// The tree's errors are below 0.1% and random, and bound those of the energy and the momentum.
TEST(Integration, BinsAndAGlobalStepKeepEnergyAndMomentum) {
  const io::ParticleSet system = plummer_sphere(1500, 1);
  RunConfig config = plummer_config();
  const Outcome bins = simulate(config, system);
  config.time.global_step = true;
  const Outcome global = simulate(config, system);
  for (const Outcome* outcome : {&bins, &global}) {
    ASSERT_EQ(outcome->energies.size(), 5);
    const run::EnergyRecord& first = outcome->energies.front();
    const run::EnergyRecord& last = outcome->energies.back();
    EXPECT_NEAR(last.imbalance, last.kinetic + last.potential - first.kinetic - first.potential,
                1e-12);
    EXPECT_LT(std::abs(last.imbalance / last.potential), 1e-3);
    EXPECT_LT(length(last.momentum - first.momentum) / last.momentum_scale, 1e-3);
  }
  EXPECT_EQ(updates(global), std::ssize(global.steps) * 1500);
  EXPECT_LT(updates(bins), updates(global) * 2 / 3);
}

/// A hard, light binary crosses a sphere of heavy, slow particles.
struct BinaryInSphere {
  static constexpr double kSeparation = 0.004;
  static constexpr double kMass = 2e-3;
  io::ParticleSet system;
  RunConfig config = plummer_config();

  explicit BinaryInSphere(int count) : system(plummer_sphere(count, 2)) {
    const double speed = std::sqrt(kMass / kSeparation) / 2;
    for (const double side : {1, -1}) {
      add(system, {0.3 + side * kSeparation / 2, 0, 0}, {0, 0.5 + side * speed, 0}, kMass / 2, 2);
    }
    config.gravity.softening = {0, 0.2, 1e-4};
    config.time.end = config.time.max_step.emplace(1.0 / 16);
  }
};

// The binary takes over 256 steps on one tree, so its leaf is predicted and refitted throughout.
// Its 150 steps an orbit change its separation by (2 pi / 150)^2, or 0.2%.
TEST(Integration, ABinaryStaysBoundOnAnAgeingTree) {
  const BinaryInSphere setup(3000);
  const Outcome outcome = simulate(setup.config, setup.system);
  ASSERT_GT(outcome.steps.size(), 256);
  const auto& places = outcome.last().coordinates;
  EXPECT_NEAR(length(to_vec(places[3000]) - to_vec(places[3001])) / setup.kSeparation, 1, 0.002);

  RunConfig fresh_trees = setup.config;
  fresh_trees.time.max_step = setup.config.time.end / 8;
  const auto centre = [](const auto& x) { return (to_vec(x[3000]) + to_vec(x[3001])) * 0.5; };
  // The sphere's pull moves it by g t^2 / 2 = 5e-4; 2% of that allows for the others' longer steps.
  EXPECT_LT(length(centre(places) - centre(simulate(fresh_trees, setup.system).last().coordinates)),
            1e-5);
}

TEST(SmallSteps, CostTheSameAmongFourTimesAsManyParticles) {
  const auto typical_work = [](int count) {
    const BinaryInSphere setup(count);
    const Outcome outcome = simulate(setup.config, setup.system);
    std::vector<std::int64_t> work;
    for (std::size_t i = 1; i < outcome.steps.size(); ++i) {
      work.push_back(outcome.counters[i].work_items - outcome.counters[i - 1].work_items);
    }
    std::ranges::sort(work);
    return work[work.size() * 9 / 10];
  };
  const std::int64_t among_few = typical_work(2000);
  EXPECT_LT(among_few, 200);
  EXPECT_LT(typical_work(8000), among_few * 3 / 2);  // The tree is one level deeper.
}

RunConfig box_config(const ic::Recipe& recipe, double end) {
  RunConfig config =
      code_config(GravityMethod::kTreePm, recipe.box / recipe.particles_per_side / 30);
  config.length_unit.reset();
  config.cosmology = recipe.cosmology;
  config.time.end = end;
  return config;
}

ic::Recipe small_box(int side) {
  ic::Recipe recipe;
  recipe.particles_per_side = side;
  recipe.box = 250.0 * side;
  recipe.redshift = 15;
  recipe.cosmology = {0.3, 0.05, 0.7};
  recipe.spectrum = {.file = {}, .redshift = {}, .sigma8 = 2, .n_s = 1};
  return recipe;
}

TEST(Transfers, AStepWithoutOutputCopiesOnlyScalars) {
  const ic::Recipe recipe = small_box(16);
  const Outcome outcome = simulate(box_config(recipe, 0.2), ic::generate(recipe));
  std::int64_t partial_steps = 0;
  for (std::size_t i = 1; i < outcome.steps.size(); ++i) {
    const exec::Counters& now = outcome.counters[i];
    const exec::Counters& before = outcome.counters[i - 1];
    const std::int64_t bytes = now.bytes_to_device + now.bytes_from_device -
                               before.bytes_to_device - before.bytes_from_device;
    if (!outcome.steps[i].wrote_output) {
      // Four tables of kick factors, and a record per reduction: under half a byte per particle.
      ASSERT_LT(bytes, 2048);
    } else if (exec::kOffloads) {
      EXPECT_GT(bytes, 4096 * 48);
    }
    partial_steps += outcome.steps[i].active < 4096 ? 1 : 0;
  }
  EXPECT_GT(partial_steps, 10);
}

// A comoving sphere of the mean density stays put. Its lattice has a ragged edge, so judge the
// inside, which without the background term would shrink by 3 / 8 ln(1.2)^2, or 1.2%.
TEST(Integration, AnOpenComovingSphereOfMeanDensityDoesNotCollapse) {
  RunConfig config = code_config(GravityMethod::kTree, 20);
  config.length_unit.reset();
  config.cosmology = {1, 0, 0.7};
  config.time = {.start = 0.1, .end = 0.12, .max_step = {}};
  io::ParticleSet system;
  for (int i = 0; i < 17 * 17 * 17; ++i) {
    const Vec3d place = (exec::unflatten(i, 17, 17) - splat(8)).as<double>() * 100;
    if (length(place) < 810)
      add(system, place + splat(25000.0), {}, Cosmology(*config.cosmology).mean_density() * 1e6);
  }
  const io::ParticleArrays end = simulate(config, system).last();
  for (std::size_t i = 0; i < end.size(); ++i) {
    const Vec3d start = to_vec(system.particles.coordinates[i]);
    if (length(start - splat(25000.0)) < 450) {
      ASSERT_LT(length(to_vec(end.coordinates[i]) - start), 450 * 1.2e-3);
    }
  }
}

TEST(Frames, AnOpenOneGrowsAndAPeriodicOneWraps) {
  io::ParticleSet system;
  system.header.box = {1, 2, 4};
  add(system, {0.25, 0.5, 4}, {1000.5, -3, 0}, 1);
  add(system, {0.5, 0.5, 0.5}, {}, 1);
  RunConfig config = code_config(GravityMethod::kNone, 0);
  config.time = {.start = 0, .end = 1, .max_step = 0.5};
  EXPECT_LT(length(to_vec(simulate(config, system).last().coordinates[0]) - Vec3d{0.75, 1.5, 0}),
            1e-11);
  config.periodic = false;
  const io::ParticleArrays open = simulate(config, system).last();
  EXPECT_LT(length(to_vec(open.coordinates[0]) - Vec3d{1000.75, -2.5, 4}), 1e-11);
  EXPECT_LT(length(to_vec(open.coordinates[1]) - splat(0.5)), 1e-11);
}

TEST(Softening, IsCappedInPhysicalUnits) {
  ic::Recipe recipe = small_box(8);
  RunConfig capped = box_config(recipe, 1.0 / 16);
  capped.gravity.softening = {200};
  capped.gravity.max_physical_softening = {100.0 / 16};
  RunConfig plain = box_config(recipe, 1.0 / 16);
  const io::ParticleSet system = ic::generate(recipe);
  plain.gravity.softening = {100};
  EXPECT_EQ(simulate(capped, system).last().accelerations,
            simulate(plain, system).last().accelerations);
  plain.gravity.softening = {200};
  EXPECT_NE(simulate(capped, system).last().accelerations,
            simulate(plain, system).last().accelerations);
}

TEST(Frames, AnOpenOneHoldsAFarOutlierUntilCloseParticlesBlur) {
  const auto with_outlier = [](io::ParticleSet system, double distance) {
    add(system, {distance, 0, 0}, {}, 1e-3);
    return simulate(code_config(GravityMethod::kTree, 0.01), system).last();
  };
  EXPECT_NEAR(length(to_vec(with_outlier(binary(0), 1e5).accelerations[0])), 0.5,
              4e-4);  // Twice two quanta, of 1.9e-4.
  EXPECT_EQ(with_outlier(plummer_sphere(1500, 1), 5e3).size(), 1501);
  EXPECT_EQ(with_outlier(plummer_sphere(1500, 1), 1e5).size(), 1500);  // It is distant.
}

TEST(Failure, NamesTheStepTheStageAndTheParticle) {
  io::ParticleSet system = binary(0);
  system.particles.masses = {3e38F, 0};
  system.particles.ids = {43, 42};
  EXPECT_THAT(message_of<RunError>([&] { simulate(plummer_config(), system); }),
              HasSubstr("step 0, stage short_range: particle 42 has a non-finite acceleration"));

  system = binary(0);
  system.particles.velocities[1][0] = 1e20F;
  EXPECT_THAT(message_of<RunError>([&] { simulate(plummer_config(), system); }),
              HasSubstr("step 0, stage closing_kick: particle 2 has a non-finite or runaway"));
}

}  // namespace
}  // namespace parallax::testing
