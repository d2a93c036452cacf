#include "suites/harness/measures/digest.hpp"

#include <algorithm>
#include <random>

#include "base/io/particle_arrays.hpp"
#include "reference/direct_sum.hpp"
#include "suites/tests/fixtures.hpp"

namespace parallax::suites::scaling {
namespace {

class DigestOfSnapshot : public testing::Test {
 protected:
  static constexpr std::uint64_t kCount = kSampleSize + 500, kSmallPiece = 700;

  DigestOfSnapshot() {
    std::mt19937 random(1);
    std::uniform_real_distribution<float> uniform;
    for (std::uint64_t id = 0; id < kCount; ++id) {
      particles.coordinates.push_back({uniform(random), uniform(random), uniform(random)});
      particles.velocities.push_back({uniform(random), 0, 0});
      particles.ids.push_back(id);
    }
    particles.accelerations.resize(kCount);
    particles.masses.assign(kCount, 1);
    particles.types.assign(kCount, 1);
  }

  [[nodiscard]] std::filesystem::path written() const {
    io::SnapshotHeader header;
    header.box = {1, 1, 1};
    header.code_units = true;
    io::write_snapshot(folder.path() / "snapshot.hdf5", header, particles);
    return folder.path() / "snapshot.hdf5";
  }

  ScratchFolder folder;
  io::ParticleArrays particles;
};

TEST_F(DigestOfSnapshot, IgnoresOrderAndPieces) {
  const Digest whole = digest_snapshot(written());
  std::ranges::reverse(particles.coordinates);
  std::ranges::reverse(particles.velocities);
  std::ranges::reverse(particles.ids);
  const Digest pieced = digest_snapshot(written(), kSmallPiece);
  EXPECT_EQ(pieced.particles, kCount);
  EXPECT_EQ(pieced.state, whole.state);
  EXPECT_EQ(pieced.sample.size(), kSampleSize);
  EXPECT_TRUE(std::ranges::equal(pieced.sample, whole.sample, {}, &SampledParticle::id,
                                 &SampledParticle::id));
}

TEST_F(DigestOfSnapshot, SeesOneBitAndOneCopiedParticle) {
  const Digest sound = digest_snapshot(written());
  particles.velocities[7][0] = std::nextafter(particles.velocities[7][0], 2.0F);
  EXPECT_NE(digest_snapshot(written()).state, sound.state);
  EXPECT_EQ(digest_snapshot(written()).ids, sound.ids);
  particles.ids[7] = particles.ids[8];
  EXPECT_NE(digest_snapshot(written()).ids, sound.ids);
}

TEST_F(DigestOfSnapshot, TrueForcesOfPiecesAddUp) {
  constexpr double kSoftening = 0.01;
  std::vector<SampledParticle> sample = digest_snapshot(written()).sample;
  sample.resize(1);
  sum_true_forces(written(), {2, {0, kSoftening}, std::nullopt}, sample, kSmallPiece);
  const std::vector<std::size_t> targets{sample[0].id};
  const reference::Vector whole = reference::direct_accelerations(
      {particles.coordinates, std::vector(kCount, 2.0), std::vector(kCount, kSoftening)},
      targets)[0];
  for (int axis = 0; axis < 3; ++axis) {
    // Rounding of 2,500 doubles, each below 1e4.
    EXPECT_NEAR(sample[0].acceleration[axis], whole[axis], 1e-8);
  }
}

}  // namespace
}  // namespace parallax::suites::scaling
