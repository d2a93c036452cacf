#include "engine/exec/fft.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <numbers>
#include <random>

namespace parallax::exec {
namespace {

class FftOfShape : public ::testing::TestWithParam<Vec3i> {};

/// How far `mode` is from the definition of mode k.
double error_of(Complex mode, const std::vector<float>& field, const MeshLayout& layout, Vec3i k) {
  const Vec3i n = layout.cells;
  double re = 0;
  double im = 0;
  for (Index item = 0; item < layout.rows() * n.z; ++item) {
    const Vec3i at = unflatten(item, n.y, n.z);
    const double turns = 1.0 * k.x * at.x / n.x + 1.0 * k.y * at.y / n.y + 1.0 * k.z * at.z / n.z;
    re += field[layout.cell(at.x, at.y, at.z)] * std::cos(2 * std::numbers::pi * turns);
    im -= field[layout.cell(at.x, at.y, at.z)] * std::sin(2 * std::numbers::pi * turns);
  }
  return std::hypot(mode.re - re, mode.im - im);
}

// Float rounding grows as the root of the number of passes; 2e-6 of the rms is over 15 ulp.
TEST_P(FftOfShape, MatchesTheDefinitionAndInverts) {
  const Vec3i n = GetParam();
  Fft fft(n);
  const MeshLayout& layout = fft.layout();
  const auto cells = static_cast<double>(layout.rows() * n.z);
  std::mt19937 random(1);
  std::vector<float> field(layout.floats());
  for (float& value : field) value = std::normal_distribution<float>()(random);

  Buffer<float> mesh(field);
  fft.forward(mesh.view());
  const std::vector<Complex> modes = download(mesh.view().as<Complex>());
  const Index count = layout.rows() * (n.z / 2 + 1);
  for (Index item = 0; item < count; item += 1 + count / 800) {
    const Vec3i k = unflatten(item, n.y, n.z / 2 + 1);
    const Complex mode = modes[layout.mode(k.x, k.y, k.z)];
    ASSERT_LT(error_of(mode, field, layout, k), 2e-6 * std::sqrt(cells));
  }

  fft.inverse(mesh.view());
  const std::vector<float> restored = download(mesh.view());
  for (Index item = 0; item < layout.rows() * n.z; ++item) {
    const Vec3i at = unflatten(item, n.y, n.z);
    const Index cell = layout.cell(at.x, at.y, at.z);
    ASSERT_NEAR(restored[cell] / cells, field[cell], 2e-6);
  }
}

INSTANTIATE_TEST_SUITE_P(Radices, FftOfShape,
                         ::testing::Values(Vec3i{4, 4, 4}, Vec3i{8, 16, 32}, Vec3i{12, 10, 18},
                                           Vec3i{7, 9, 22}, Vec3i{30, 6, 60}));

}  // namespace
}  // namespace parallax::exec
