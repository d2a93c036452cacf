#include "engine/ic/generate.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

#include "engine/ic/displacements.hpp"
#include "engine/tests/systems.hpp"
#include "reference/growth.hpp"
#include "reference/linear_spectrum.hpp"

namespace parallax::ic {
namespace {

using testing::to_vec;

constexpr double kPi = std::numbers::pi;

Recipe first_order(int side) {
  Recipe recipe;
  recipe.particles_per_side = side;
  recipe.box = 1e5;
  recipe.redshift = 9;
  recipe.order = 1;
  recipe.cosmology = {0.272, 0.0456, 0.704};
  recipe.spectrum = {.file = {}, .redshift = {}, .sigma8 = 0.809, .n_s = 0.963};
  return recipe;
}

Vec3d displacement(const io::Snapshot& ic, int side, Index i) {
  const double box = ic.header.box[0];
  Vec3d shift = to_vec(ic.particles.coordinates[i]) -
                exec::unflatten(i, side, side).as<double>() * (box / side);
  for (int axis = 0; axis < 3; ++axis) shift[axis] = std::remainder(shift[axis], box);
  return shift;
}

/// A mode of the linear density, which is minus the displacement's divergence: its real and
/// imaginary parts, and zero.
Vec3d density_mode(const io::Snapshot& ic, int side, const Vec3d& n) {
  Vec3d sum{};
  for (Index i = 0; i < std::ssize(ic.particles.ids); ++i) {
    const Vec3d q = exec::unflatten(i, side, side).as<double>();
    const Vec3d shift = displacement(ic, side, i);
    const double phase = 2 * kPi * (n.x * q.x + n.y * q.y + n.z * q.z) / side;
    sum += Vec3d{std::sin(phase), std::cos(phase), 0} *
           (n.x * shift.x + n.y * shift.y + n.z * shift.z);
  }
  return sum * (-2 * kPi / ic.header.box[0] / std::pow(side, 3));
}

// Float transforms and the two quadratures of sigma8 agree to better than 1e-4.
TEST(InitialConditions, FixedAmplitudesHaveTheLinearPower) {
  const reference::LinearSpectrum truth({0.272, 0.0456, 0.704, 0.963, 0.809});
  for (const int side : {12, 9}) {
    Recipe recipe = first_order(side);
    recipe.fixed_amplitudes = true;
    const io::Snapshot ic = generate(recipe);
    for (const Vec3d n : {Vec3d{1, 0, 0}, Vec3d{-2, 1, 0}, Vec3d{0, 0, 3}, Vec3d{4, -4, 2}}) {
      const double expected = truth(2 * kPi / 100 * testing::length(n)) *
                              std::pow(reference::growth_factor(0.272, 0.1), 2);
      EXPECT_NEAR(norm2(density_mode(ic, side, n)) * 1e6 / expected, 1, 1e-4);
    }
  }
}

TEST(InitialConditions, ModesDependOnTheSeedButNotOnTheLattice) {
  const Vec3d n{1, -2, 3};
  const Vec3d coarse = density_mode(generate(first_order(8)), 8, n);
  Recipe recipe = first_order(14);
  EXPECT_LT(
      testing::length(density_mode(generate(recipe), 14, n) - coarse) / testing::length(coarse),
      1e-4);
  recipe.seed += std::uint64_t{1} << 32;
  EXPECT_GT(
      testing::length(density_mode(generate(recipe), 14, n) - coarse) / testing::length(coarse),
      0.01);
}

TEST(InitialConditions, EachOrderMovesAtItsOwnGrowthRate) {
  Recipe recipe = first_order(8);
  const io::Snapshot first = generate(recipe);
  recipe.order = 2;
  const io::Snapshot both = generate(recipe);
  const double rate = std::sqrt(0.1) * 0.1 * reference::expansion_rate(0.272, 0.1) *
                      reference::growth_rate(0.272, 0.1);
  for (Index i = 0; i < 512; ++i) {
    const Vec3d linear = displacement(first, 8, i);
    const Vec3d second = displacement(both, 8, i) - linear;
    const Vec3d velocity = to_vec(first.particles.velocities[i]);
    ASSERT_LT(testing::length(velocity - linear * rate), 1e-5 * testing::length(velocity));
    // f2 = 2 f1 holds to 1e-4 at this redshift; the float velocity adds the rest.
    ASSERT_LT(
        testing::length(to_vec(both.particles.velocities[i]) - velocity - second * (2 * rate)),
        1e-3 * testing::length(second) * rate + 1e-6 * testing::length(velocity));
  }
}

// For the density cos x + cos 2y, the source is cos x cos 2y, and so -grad(phi2) along x is
// -sin x cos 2y / 5. That points to the peak at the origin, which second order must feed.
TEST(Displacements, CrossedWavesHaveTheirClosedForm) {
  constexpr int kSide = 16;
  Displacements lpt(kSide);
  const exec::MeshLayout& layout = lpt.layout();
  std::vector<exec::Complex> modes(layout.floats() / 2);
  for (const Vec3i n :
       {Vec3i{1, 0, 0}, Vec3i{kSide - 1, 0, 0}, Vec3i{0, 2, 0}, Vec3i{0, kSide - 2, 0}}) {
    modes[layout.mode(n.x, n.y, n.z)] = {0.5F, 0};
  }
  const exec::Buffer<exec::Complex> density(modes);
  exec::Buffer<float> source(layout.floats());
  exec::Buffer<float> component(layout.floats());
  lpt.second_order_source(density.view().as<const float>(), source.view());
  lpt.displacement(source.view(), 0, component.view());
  const std::vector<float> values = exec::download(component.view());
  for (int i = 0; i < kSide * kSide * kSide; ++i) {
    const Vec3i at = exec::unflatten(i, kSide, kSide);
    const Vec3d q = at.as<double>() * (2 * kPi / kSide);
    ASSERT_NEAR(values[layout.cell(at.x, at.y, at.z)], -std::sin(q.x) * std::cos(2 * q.y) / 5,
                1e-6);
  }
}

// The engine's own dynamics is the judge of the second order's sign and size: evolved from early
// on, where that order is negligible, a box must land closer to 2LPT than to 1LPT.
TEST(InitialConditions, SecondOrderIsWhatGravityMakes) {
  constexpr int kSide = 16;
  Recipe recipe = first_order(kSide);
  recipe.box = 4e5;
  recipe.spectrum.n_s = 0;
  recipe.spectrum.sigma8 = 1;
  const auto made = [&](int order, double redshift) {
    recipe.order = order;
    recipe.redshift = redshift;
    return generate(recipe);
  };
  RunConfig config = testing::code_config(GravityMethod::kTreePm, 500);
  config.length_unit.reset();
  config.cosmology = recipe.cosmology;
  config.time = {.start = {}, .end = 0.25, .max_step = 0.05};
  io::Snapshot evolved = made(1, 49);
  evolved.particles = testing::simulate(config, evolved).last();
  const io::Snapshot first = made(1, 3);
  const io::Snapshot both = made(2, 3);
  double overlap = 0;
  double norm = 0;
  for (Index i = 0; i < kSide * kSide * kSide; ++i) {
    const Vec3d second = displacement(both, kSide, i) - displacement(first, kSide, i);
    const Vec3d found = displacement(evolved, kSide, i) - displacement(first, kSide, i);
    overlap += second.x * found.x + second.y * found.y + second.z * found.z;
    norm += norm2(second);
  }
  EXPECT_NEAR(overlap / norm, 1, 0.5);
}

}  // namespace
}  // namespace parallax::ic
