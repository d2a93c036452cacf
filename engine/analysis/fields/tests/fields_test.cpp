#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <random>

#include "base/errors.hpp"
#include "engine/analysis/fields/density.hpp"
#include "engine/analysis/fields/image.hpp"
#include "engine/analysis/fields/power_spectrum.hpp"
#include "engine/exec/mesh_layout.hpp"
#include "engine/io/transfer.hpp"
#include "engine/tests/systems.hpp"

namespace parallax::fields {
namespace {

constexpr Vec3d kBrick{8, 12, 6};

/// Each of a cloud's 27 shares is rounded to the deposit's unit, under 1e-6 of a particle here.
constexpr double kMassRounding = 1e-5;

Particles in_frame(io::ParticleSet system, const Frame& frame) {
  return run::upload_particles(system.particles, frame, 1);
}

Particles in_brick(io::ParticleSet system) {
  return in_frame(std::move(system), Frame::periodic_box(kBrick));
}

double mass_in(const Image& image) {
  return std::accumulate(image.column_density.begin(), image.column_density.end(), 0.0) *
         image.size[0] / image.columns * image.size[1] / image.rows;
}

// x = q + A sin(k q) has the density mode -J1(k A) at k, and the next at 2 k.
TEST(PowerSpectrum, ADisplacedLatticeHasItsSingleMode) {
  constexpr double kAmplitude = 0.02;
  for (int axis = 0; axis < 3; ++axis) {
    const double k = 2 * 2 * std::numbers::pi / kBrick[axis];
    io::ParticleSet system;
    for (int i = 0; i < 16 * 24 * 12; ++i) {
      Vec3d point = exec::unflatten(i, 24, 12).as<double>() * 0.5;
      point[axis] += kAmplitude * std::sin(k * point[axis]);
      testing::add(system, point, {}, 3);
    }
    const PowerSpectrum spectrum = measure_power(in_brick(system), 48);
    ASSERT_EQ(spectrum.k.size(), 23U);
    const int shell = static_cast<int>(24 / kBrick[axis]) - 1;
    const auto summed = [&](int i) {
      return (spectrum.power[i] + spectrum.shot_noise) * spectrum.modes[i];
    };
    const double expected = 2 * 576 * std::pow(std::cyl_bessel_j(1, k * kAmplitude), 2);
    // At n times the mesh's frequency, the even alias at n +- 2 j has the window's factor
    // (n / 2 j)^3 and the lattice's 2 j / n. Summed over all j, they add zeta(2) n^2 to the power.
    const double n = 2 * 0.25 / kBrick[axis];
    EXPECT_NEAR(summed(shell) / expected, 1, std::riemann_zeta(2) * n * n) << axis;
    EXPECT_LT(summed(shell - 1) + summed(shell + 1), 1e-8 * expected) << axis;
  }
}

// One point has the power V in every mode.
TEST(PowerSpectrum, TheWindowIsDividedOutUpToNyquist) {
  io::ParticleSet system;
  testing::add(system, {0.31, 0.77, 0.052}, {}, 2);
  const PowerSpectrum spectrum =
      measure_power(in_frame(system, Frame::periodic_box(splat(1.0))), 32);
  EXPECT_EQ(spectrum.shot_noise, 1);
  EXPECT_EQ(spectrum.modes[0], 26);
  EXPECT_NEAR(spectrum.k[0] / (2 * std::numbers::pi),
              (6 + 12 * std::sqrt(2) + 8 * std::sqrt(3)) / 26, 1e-12);
  // The strongest even alias has 1 / 27 of a mode's amplitude, and so changes its power by 2 / 27.
  for (const double power : spectrum.power) EXPECT_LT(std::abs(power), 2.0 / 27);
}

TEST(PowerSpectrum, PoissonPointsOfUnequalMassHaveNone) {
  std::mt19937 random(5);
  std::uniform_real_distribution<double> uniform;
  io::ParticleSet system;
  for (int i = 0; i < 4000; ++i) {
    testing::add(system, {8 * uniform(random), 12 * uniform(random), 6 * uniform(random)}, {},
                 i % 4 == 0 ? 5 : 1);
  }
  const PowerSpectrum spectrum = measure_power(in_brick(system), 48);
  EXPECT_NEAR(spectrum.shot_noise, 576 * 28000 / (8000.0 * 8000), 1e-8);
  for (std::size_t i = 0; i < spectrum.k.size(); ++i) {
    const double deviation = spectrum.shot_noise * std::sqrt(2 / spectrum.modes[i]);
    EXPECT_LT(std::abs(spectrum.power[i]), 4 * deviation) << i;
  }
}

TEST(Fields, DoNotDependOnTheOrderOfTheParticles) {
  io::ParticleSet system = testing::clumpy_box(2000, kBrick, 3);
  const Particles forward = in_brick(system);
  std::ranges::reverse(system.particles.coordinates);
  std::ranges::reverse(system.particles.masses);
  const Particles backward = in_brick(system);
  EXPECT_EQ(project(forward, 1, 20).column_density, project(backward, 1, 20).column_density);
}

TEST(Fields, RefuseWhatTheyCannotMeasure) {
  io::ParticleSet system;
  testing::add(system, {}, {}, 0);
  const Particles massless = in_brick(system);
  EXPECT_THROW(measure_power(massless, 16), InputError);
  EXPECT_THROW(density_cells(massless.frame, 17), InputError);
  EXPECT_THROW(density_cells(Frame::open_cube({}, 1), 16), InputError);
  EXPECT_THROW(project(massless, 3, 16), InputError);
  EXPECT_THROW(project(massless, 0, 0), InputError);
}

TEST(Density, ConservesMassAndPutsAPointInItsCell) {
  io::ParticleSet system = testing::clumpy_box(2000, kBrick, 1);
  double mass = 0;
  for_each_density_plane(in_brick(system), 24, [&](int, std::span<const float> plane) {
    ASSERT_EQ(plane.size(), 24U * 12);
    mass += std::accumulate(plane.begin(), plane.end(), 0.0) / 8;
  });
  EXPECT_NEAR(mass, 1, kMassRounding);

  system = {};
  testing::add(system, {0.25, 11.75, 1.25}, {}, 2);
  std::vector<float> along_x;
  for_each_density_plane(in_brick(system), 24, [&](int, std::span<const float> plane) {
    along_x.push_back(plane[23 * 12 + 2]);
  });
  ASSERT_EQ(along_x.size(), 16U);
  EXPECT_NEAR(along_x[0] / 16, 0.75 * 0.75 * 0.75, kMassRounding);
  EXPECT_NEAR(along_x[15] / 16, 0.125 * 0.75 * 0.75, kMassRounding);
}

TEST(Image, ConservesMassAndPutsAPointInItsPixel) {
  const Particles clumps = in_brick(testing::clumpy_box(2000, kBrick, 2));
  const Vec3d point{0.25, 11.75, 1.25};
  io::ParticleSet system;
  testing::add(system, point, {}, 2);
  for (int axis = 0; axis < 3; ++axis) {
    for (const int pixels : {1, 37})
      EXPECT_NEAR(mass_in(project(clumps, axis, pixels)), 1, kMassRounding);
    const int across = (axis + 1) % 3, up = (axis + 2) % 3;
    const Image image = project(in_brick(system), axis, axis == 1 ? 16 : 24);
    ASSERT_EQ(image.columns, 2 * kBrick[across]);
    ASSERT_EQ(image.rows, 2 * kBrick[up]);
    EXPECT_EQ(image.origin, (std::array<double, 2>{}));
    const int pixel =
        static_cast<int>(2 * point[up]) * image.columns + static_cast<int>(2 * point[across]);
    EXPECT_NEAR(image.column_density[pixel] / 8, 0.75 * 0.75, kMassRounding);
  }
}

TEST(Image, OfAnOpenSystemLeavesOutOnlyItsOutliers) {
  io::ParticleSet system = testing::plummer_sphere(4000, 1);
  testing::add(system, {900, -700, 0}, {}, 1e-3);
  const Image image = project(in_frame(system, Frame::open_cube({100, 0, 0}, 4000)), 2, 64);
  EXPECT_EQ(std::max(image.columns, image.rows), 64);
  EXPECT_NEAR(image.size[0] / image.columns, image.size[1] / image.rows, 1e-12);
  EXPECT_LT(image.size[0], 40);
  double inside = 0;
  for (std::size_t i = 0; i < system.particles.size(); ++i) {
    const auto within = [&](int side) {
      const double offset = system.particles.coordinates[i][side] - image.origin[side];
      return offset >= 0 && offset <= image.size[side];
    };
    if (within(0) && within(1)) inside += system.particles.masses[i];
  }
  EXPECT_GT(inside, 0.99 * 1.001);
  EXPECT_NEAR(mass_in(image), inside, kMassRounding);

  system = {};
  testing::add(system, {0.3, 0.1, 0}, {}, 2);
  EXPECT_NEAR(mass_in(project(in_frame(system, Frame::open_cube({}, 1)), 2, 8)) / 2, 1,
              kMassRounding);
}

}  // namespace
}  // namespace parallax::fields
