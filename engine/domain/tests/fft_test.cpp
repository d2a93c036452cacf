#include "engine/domain/fft.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <numbers>
#include <random>

namespace parallax::domain {
namespace {

class FftOfShape : public ::testing::TestWithParam<Vec3i> {};

/// How far `mode` is from the definition of mode k, for a field with z running fastest.
double error_of(exec::Complex mode, const std::vector<float>& field, Vec3i n, Vec3i k) {
  double re = 0;
  double im = 0;
  for (Index item = 0; item < std::ssize(field); ++item) {
    const Vec3i at = exec::unflatten(item, n.y, n.z);
    const double turns = 1.0 * k.x * at.x / n.x + 1.0 * k.y * at.y / n.y + 1.0 * k.z * at.z / n.z;
    re += field[item] * std::cos(2 * std::numbers::pi * turns);
    im -= field[item] * std::sin(2 * std::numbers::pi * turns);
  }
  return std::hypot(mode.re - re, mode.im - im);
}

// Float rounding grows as the root of the number of passes; 2e-6 of the rms is over 15 ulp.
TEST_P(FftOfShape, MatchesTheDefinitionAndInverts) {
  const Vec3i n = GetParam();
  std::mt19937 random(1);
  std::vector<float> field(Index{n.x} * n.y * n.z);
  for (float& value : field) value = std::normal_distribution<float>()(random);
  const auto cells = static_cast<double>(field.size());

  Fft fft(n);
  const exec::MeshLayout& layout = fft.cells().layout;
  const auto for_own_cells = [&](const auto& visit) {
    for (Index item = 0; item < layout.rows() * n.z; ++item) {
      const Vec3i at = exec::unflatten(item, n.y, n.z);
      visit(layout.cell(at.x, at.y, at.z), field[Index{fft.cells().first.x} * n.y * n.z + item]);
    }
  };
  std::vector<float> own(fft.floats());
  for_own_cells([&](Index cell, float value) { own[cell] = value; });
  exec::Buffer<float> mesh(own);

  fft.forward(mesh.view());
  const std::vector<exec::Complex> modes = exec::download(mesh.view().as<exec::Complex>());
  const Slab& slab = fft.modes();
  double worst = 0;
  for (Index item = 0; item < slab.modes(); item += 1 + slab.modes() * ranks() / 800) {
    const Vec3i at = slab.mode_at(item);
    worst = exec::max(
        worst, error_of(modes[slab.layout.mode(at.x, at.y, at.z)], field, n, slab.wave_vector(at)));
  }
  EXPECT_LT(worst, 2e-6 * std::sqrt(cells));
  EXPECT_EQ(total(slab.modes()), n.x * n.y * (n.z / 2 + 1));

  fft.inverse(mesh.view());
  own = exec::download(mesh.view());
  for_own_cells([&](Index cell, float value) { EXPECT_NEAR(own[cell] / cells, value, 2e-6); });
}

INSTANTIATE_TEST_SUITE_P(Radices, FftOfShape,
                         ::testing::Values(Vec3i{4, 4, 4}, Vec3i{8, 16, 32}, Vec3i{12, 10, 18},
                                           Vec3i{7, 9, 22}, Vec3i{30, 6, 60}));

struct PinnedTransform {
  Vec3i cells;
  std::uint32_t checksum;  ///< Of the CPU's modes, and of the cells that they give back.
};

class ExactFftOfShape : public ::testing::TestWithParam<PinnedTransform> {
  void SetUp() override { exec::exact() = true; }
  void TearDown() override { exec::exact() = false; }
};

TEST_P(ExactFftOfShape, HasTheSameBitsEverywhere) {
  const Vec3i n = GetParam().cells;
  Fft fft(n);
  const auto for_each = [&](const Slab& slab, int row_length, const auto& visit) {
    for (Index item = 0; item < slab.layout.rows() * row_length; ++item) {
      const Vec3i at = exec::unflatten(item, slab.layout.cells.y, row_length);
      const Vec3i place = slab.first + at;
      const auto hash =
          static_cast<std::uint32_t>((place.x * n.y + place.y) * row_length + place.z);
      visit(slab.layout.cell(at.x, at.y, at.z), (hash * hash + 1) * 0x9E3779B1U | 1);
    }
  };
  std::vector<float> own(fft.floats());
  for_each(fft.cells(), n.z,
           [&](Index cell, std::uint32_t hash) { own[cell] = static_cast<float>(hash >> 8); });
  exec::Buffer<float> mesh(own);
  std::uint32_t checksum = 0;
  const auto add_up = [&](const Slab& slab, int row_length) {
    own = exec::download(mesh.view());
    for_each(slab, row_length, [&](Index cell, std::uint32_t hash) {
      checksum += exec::bit_cast<std::uint32_t>(own[cell]) * hash;
    });
  };
  fft.forward(mesh.view());
  add_up(fft.modes(), n.z + 2);
  fft.inverse(mesh.view());
  add_up(fft.cells(), n.z);
  EXPECT_EQ(static_cast<std::uint32_t>(total(Index{checksum})), GetParam().checksum);
}

// A GPU's block takes 8, 4, 2 or 1 of these lines, and the last is too long for its shared memory.
INSTANTIATE_TEST_SUITE_P(Lengths, ExactFftOfShape,
                         ::testing::Values(PinnedTransform{{7, 9, 22}, 0xB1CA046C},
                                           PinnedTransform{{2, 94, 32}, 0x877E78D9},
                                           PinnedTransform{{512, 2, 8}, 0x57B9C297},
                                           PinnedTransform{{1, 770, 6}, 0xF0071AF2},
                                           PinnedTransform{{1, 2, 3200}, 0x427E7E6C},
                                           PinnedTransform{{3080, 1, 2}, 0x38815EB0}));

}  // namespace
}  // namespace parallax::domain
