#include "engine/domain/partition.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <random>

namespace parallax::domain {
namespace {

/// The work and the particles of each rank.
std::vector<Sample> loads(const std::vector<Sample>& samples, int ranks, double most_particles) {
  const std::vector<std::uint64_t> starts = partition(samples, ranks, most_particles);
  EXPECT_EQ(std::ssize(starts), ranks);
  EXPECT_EQ(starts.front(), 0);
  EXPECT_TRUE(std::ranges::is_sorted(starts));
  std::vector<Sample> pieces(ranks);
  for (const Sample& sample : samples) {
    Sample& piece = pieces[std::ranges::upper_bound(starts, sample.key) - starts.begin() - 1];
    piece.work += sample.work;
    piece.particles += sample.particles;
    for (int level = 0; level < kWeighedLevels; ++level)
      piece.by_level[level] += sample.by_level[level];
  }
  return pieces;
}

// The best cut leaves no rank more than one sample above the mean.
TEST(Partition, BalancesWorkAsFarAsMemoryAllows) {
  std::mt19937_64 random(1);
  for (const int ranks : {1, 2, 3, 7, 64}) {
    std::vector<Sample> samples;
    double work = 0;
    for (int i = 0; i < 4000; ++i) {
      const std::uint64_t key = random() >> 1;
      samples.push_back({key, key < std::uint64_t{1} << 59 ? 40.0 : 1.0, 1});
      work += samples.back().work;
    }
    EXPECT_LE(std::ranges::max(loads(samples, ranks, 1e9), {}, &Sample::work).work,
              work / ranks + 40);
    EXPECT_LE(std::ranges::max(loads(samples, ranks, 1.5), {}, &Sample::particles).particles,
              1.5 * 4000 / ranks);
  }
}

TEST(Partition, OpensTheCurveWhereTwoRanksGetEqualWorkAndNumbers) {
  std::vector<Sample> samples(1024);
  for (std::uint64_t i = 0; i < samples.size(); ++i)
    samples[i] = i >= 100 && i < 300 ? Sample{i << 53, 5, 1, {4}} : Sample{i << 53, 1, 1};
  EXPECT_GT(loads(samples, 2, 2)[1].particles, 750);
  const std::uint64_t origin = best_origin(samples, 2);
  samples = seen_from(origin, samples);
  for (const Sample& piece : loads(samples, 2, 2)) {
    EXPECT_NEAR(piece.work, 912, 5);  // The heaviest sample.
    EXPECT_NEAR(piece.particles, 512, 5);
  }
  EXPECT_EQ(best_origin(samples, 2), 0);
}

// Work and numbers are even from any origin, but the small steps all lie in one halo.
TEST(Partition, OpensTheCurveWhereTwoRanksShareEachLevel) {
  std::vector<Sample> samples(1024);
  for (std::uint64_t i = 0; i < samples.size(); ++i) {
    samples[i] = {i << 53, 2, 1};
    samples[i].by_level[i >= 100 && i < 300 ? 3 : 0] = 1;
  }
  EXPECT_EQ(loads(samples, 2, 2)[1].by_level[3], 0);
  for (const Sample& piece : loads(seen_from(best_origin(samples, 2), samples), 2, 2))
    EXPECT_NEAR(piece.by_level[3], 100, 1);
}

TEST(Partition, LeavesRanksEmptyRatherThanPartingEqualKeys) {
  const std::vector<Sample> pieces = loads({{5, 1, 1}, {5, 1, 1}, {5, 1, 1}, {9, 1, 1}}, 5, 2);
  EXPECT_EQ(pieces[0].particles, 3);
  EXPECT_EQ(pieces[1].particles, 1);
  EXPECT_EQ(loads({}, 3, 2).size(), 3);
}

}  // namespace
}  // namespace parallax::domain
