#include "engine/physics/gravity/mesh.hpp"

#include <gtest/gtest.h>

#include <random>

#include "engine/exec/mesh_layout.hpp"
#include "engine/physics/gravity/interpolate.hpp"

namespace parallax::gravity {
namespace {

/// Particles in no order, each within `spread` cells of the mesh's corner on either side.
struct CornerCloud {
  CloudScale scale;
  exec::MeshLayout layout;
  std::vector<Position> position;
  Particles particles;

  CornerCloud(Vec3i cells, int count, double spread)
      : scale{cells.as<double>() * (1.0 / kFrameQuanta), cells},
        layout(exec::MeshLayout::of(cells)),
        position(count) {
    std::mt19937 random(count);
    for (Position& x : position) {
      for (int axis = 0; axis < 3; ++axis) {
        const double share = std::uniform_real_distribution(-spread, spread)(random) / cells[axis];
        x[axis] = static_cast<std::int64_t>((share - std::floor(share)) * kFrameQuanta);
      }
    }
    particles.position = exec::Buffer<Position>(position);
    particles.mass = exec::Buffer<float>(std::vector<float>(count, 1));
  }

  /// Calls visit(cell, weight, gradient of the weight) for the 7^3 cells around a particle.
  template <class Visit>
  void for_each_cell(const Position& place, const Visit& visit) const {
    const CloudAxis x = scale.x(place), y = scale.y(place), z = scale.z(place);
    for (int item = 0; item < 7 * 7 * 7; ++item) {
      const Vec3i d = exec::unflatten(item, 7, 7) - splat(3);
      const Vec3d weight{x.weight(d.x), y.weight(d.y), z.weight(d.z)};
      visit(layout.cell(x.point(d.x), y.point(d.y), z.point(d.z)), weight.x * weight.y * weight.z,
            Vec3d{x.slope(d.x) * weight.y * weight.z, weight.x * y.slope(d.y) * weight.z,
                  weight.x * weight.y * z.slope(d.z)});
    }
  }
};

// On a GPU the narrow cloud fits a block's tile, and the wide one overflows it.
TEST(Deposit, GivesEachCellItsShareAcrossTheFaces) {
  for (const double spread : {1.5, 20.0}) {
    const CornerCloud cloud({24, 20, 37}, 601, spread);
    std::vector<double> expected(cloud.layout.floats());
    for (const Position& place : cloud.position) {
      cloud.for_each_cell(
          place, [&](Index cell, double weight, const Vec3d&) { expected[cell] += weight; });
    }
    exec::Buffer<float> mesh(cloud.layout.floats());
    const double unit = Deposit(cloud.particles)
                            .assign(cloud.particles, cloud.scale, cloud.layout, mesh.view(), {});
    const std::vector<float> found = exec::download(mesh.view());
    for (std::size_t cell = 0; cell < found.size(); ++cell)
      ASSERT_NEAR(found[cell] * unit, expected[cell], 1e-6 * (1 + expected[cell])) << cell;
  }
}

// The count leaves a warp partly idle.
TEST(Interpolation, MatchesTheWholeStencilAcrossTheFaces) {
  const CornerCloud cloud({8, 10, 12}, 101, 6);
  std::mt19937 random(2);
  std::vector<float> depth(cloud.layout.floats());
  for (float& value : depth) value = std::uniform_real_distribution<float>(-1, 1)(random);
  exec::Buffer<float> mesh(depth);
  exec::Buffer<Vec3f> gradient(cloud.particles.size());
  extend_rows(cloud.layout, mesh.view());
  InterpolateGradient<DenseCells>{cloud.particles.position.view(),
                                  cloud.scale,
                                  {cloud.layout},
                                  mesh.view(),
                                  splat(1.0F),
                                  gradient.view()}
      .launch();
  const std::vector<Vec3f> found = exec::download(gradient.view());
  for (std::size_t i = 0; i < found.size(); ++i) {
    Vec3d expected{};
    cloud.for_each_cell(cloud.position[i], [&](Index cell, double, const Vec3d& slope) {
      expected += slope * double{depth[cell]};
    });
    EXPECT_LT(largest(abs(found[i] - expected.as<float>())), 4e-6) << i;
  }
}

}  // namespace
}  // namespace parallax::gravity
