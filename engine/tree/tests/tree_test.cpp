#include "engine/tree/tree.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <random>

#include "engine/exec/mesh_layout.hpp"
#include "engine/exec/source_list.hpp"
#include "engine/io/transfer.hpp"
#include "engine/tests/systems.hpp"
#include "engine/tree/curve_order.hpp"
#include "engine/tree/groups.hpp"

namespace parallax::tree {
namespace {

using exec::download;
using testing::length;

/// A sorted system in a unit box, with its tree.
struct Built {
  Particles particles;
  Tree tree;
  std::vector<Key> sorted_keys;

  explicit Built(io::ParticleSet system)
      : particles(run::upload_particles(system.particles, Frame::periodic_box(splat(1.0)), 1)) {
    particles.clear_forces();
    const exec::Scratch<Key> keys(particles.size());
    CurveOrder().sort(particles, keys.view());
    tree.build(particles, keys.view());
    sorted_keys = download(keys.view());
  }
};

TEST(HilbertCurve, StepsToAFaceNeighbourAtEveryScale) {
  constexpr int kSide = 16;
  for (const double cell : {1.0 / kSide, 0x1p-12, 0x1p-21}) {
    io::ParticleSet system;
    for (int i = 0; i < kSide * kSide * kSide; ++i) {
      const Vec3d corner = cell * kSide < 1 ? Vec3d{0.25, 0.5, 0.625} : Vec3d{};
      testing::add(system,
                   corner + (exec::unflatten(i, kSide, kSide).as<double>() + splat(0.5)) * cell, {},
                   1);
    }
    const Built built(system);
    const std::vector<Position> places = download(built.particles.position.view());
    for (std::size_t i = 1; i < places.size(); ++i) {
      ASSERT_NEAR(length((places[i] - places[i - 1]).as<double>()) * 0x1p-60 / cell, 1, 1e-6);
    }
  }
}

// Float offsets of up to a frame length round at 1e-7, and a few of them add up.
void expect_nodes_hold_their_particles(const Built& built, double drift) {
  constexpr double kRounding = 1e-6;
  const TreeView view = built.tree.view(built.particles, drift);
  const std::vector<Block> blocks = download(view.blocks);
  std::vector<BlockMotion> motion = download(view.motion);
  motion.resize(blocks.size());
  const std::vector<Position> position = download(built.particles.position.view());
  const std::vector<Vec3f> velocity = download(view.velocity);
  const std::vector<float> mass = download(view.mass);
  std::vector<int> leaves(mass.size());

  for (std::size_t node = 0; node < blocks.size() * kOctants; ++node) {
    const Block& block = blocks[node / kOctants];
    const BlockMotion& rate = motion[node / kOctants];
    const int k = static_cast<int>(node % kOctants);
    const auto now = [&](const Vec3d& then, const Vec3f& pace) {
      return then + pace.as<double>() * drift;
    };
    const Vec3d centre = now(block.centre[k].as<double>() * kNarrowQuantum, rate.centre[k]);
    double total = 0;
    double inertia = 0;
    Vec3d dipole{};
    for (LocalIndex i = block.first[k]; i < block.first[k + 1]; ++i) {
      const Vec3d offset = now(built.particles.frame.to_space(position[i]), velocity[i]) - centre;
      ASSERT_GT(smallest(offset - now(block.low[k].as<double>(), rate.low[k])), -kRounding);
      ASSERT_LT(largest(offset - now(block.high[k].as<double>(), rate.high[k])), kRounding);
      total += mass[i];
      dipole += offset * mass[i];
      inertia += norm2(offset) * mass[i];
      leaves[i] += block.children[k] == kNone ? 1 : 0;
    }
    ASSERT_NEAR(block.mass[k], total, 1e-5 * total);
    ASSERT_LE(length(dipole), kRounding * total);
    ASSERT_LE(inertia,
              total * std::pow(1.001 * (block.spread[k] + rate.spread[k] * drift) + kRounding, 2));
  }
  EXPECT_EQ(std::ranges::count(leaves, 1), std::ssize(leaves));
}

TEST(Tree, NodesHoldTheirParticles) {
  for (const int count : {1, 2, 17, 300, 9000}) {
    expect_nodes_hold_their_particles(Built(testing::clumpy_box(count, splat(1.0), count)), 0);
  }
}

TEST(Tree, CoincidentParticlesShareAnOverfullLeaf) {
  io::ParticleSet system = testing::clumpy_box(50, splat(1.0), 1);
  for (int i = 0; i < 400; ++i) testing::add(system, splat(0.3), {}, 1);
  const Built built(system);
  expect_nodes_hold_their_particles(built, 0);
  std::map<LocalIndex, int> sizes;
  for (const LocalIndex leaf : download(built.tree.leaf_of())) ++sizes[leaf];
  EXPECT_EQ(std::ranges::count_if(sizes, [](auto leaf) { return leaf.second > kLeafSize; }), 1);
}

/// Follows the definition of the tree from the root down, and returns the number of blocks.
int expect_shape(const std::vector<Block>& blocks, const std::vector<Key>& keys, LocalIndex index,
                 LocalIndex patch) {
  const Block& block = blocks.at(index);
  const LocalIndex first = block.first[0], end = block.first[kOctants];
  const int shift = exec::highest_bit((keys[first] ^ keys[end - 1]) | 1) / 3 * 3;
  int count = 1;
  for (int k = 0; k < kOctants; ++k) {
    const LocalIndex from = block.first[k], to = block.first[k + 1];
    EXPECT_EQ(to - first, std::count_if(&keys[first], &keys[first] + (end - first), [&](Key key) {
                return static_cast<int>(key >> shift & 7) <= k;
              }));
    const bool divided = to - from > kLeafSize && keys[from] != keys[to - 1];
    EXPECT_EQ(block.children[k] != kNone, divided);
    EXPECT_EQ(block.patch[k] == kNone, divided && to - from > kPatchSize);
    EXPECT_TRUE(patch == kNone || block.patch[k] == patch);
    if (block.children[k] == kNone) continue;
    const Block& child = blocks.at(block.children[k]);
    EXPECT_EQ(std::tuple(child.parent, child.first[0], child.first[kOctants]),
              std::tuple(index * kOctants + k, from, to));
    count += expect_shape(blocks, keys, block.children[k], block.patch[k]);
  }
  return count;
}

TEST(Tree, DividesEveryCellThatIsTooFull) {
  std::mt19937 random(7);
  for (const int count : {1, 32, 33, 64, 65, 257, 700, 4000}) {
    io::ParticleSet system = testing::clumpy_box(count, splat(1.0), count);
    if (count == 700) {  // Chains of nested cells, down to particles that share a key.
      for (int i = 0; i < 900; ++i)
        testing::add(system, splat(0.3 + std::ldexp(0.5, -static_cast<int>(random() % 25))), {}, 1);
    }
    const Built built(system);
    const std::vector<Block> blocks = download(built.tree.blocks());
    ASSERT_EQ(std::tuple(blocks[0].parent, blocks[0].first[0], blocks[0].first[kOctants]),
              std::tuple(kNone, 0, built.particles.size()));
    EXPECT_EQ(expect_shape(blocks, built.sorted_keys, 0, kNone), std::ssize(blocks));
  }
}

exec::Buffer<LocalIndex> random_subset(Index count, double share, std::mt19937& random) {
  std::vector<LocalIndex> chosen;
  for (LocalIndex i = 0; i < count; ++i) {
    if (std::bernoulli_distribution(share)(random)) chosen.push_back(i);
  }
  return exec::Buffer(chosen);
}

TEST(Tree, StaysRightWhileSomeParticlesAreKicked) {
  Built built(testing::clumpy_box(5000, splat(1.0), 2));
  std::mt19937 random(3);
  std::vector<Vec3f> pushes(built.particles.size());
  for (Vec3f& push : pushes) {
    for (int axis = 0; axis < 3; ++axis) push[axis] = std::normal_distribution<float>()(random);
  }
  const exec::Buffer<Vec3f> acceleration(pushes);
  double drift = 0;
  for (const double share : {1.0, 0.3, 0.01, 0.002, 0.1}) {
    const exec::Buffer<LocalIndex> list = random_subset(built.particles.size(), share, random);
    const Selection kicked{list.view(), list.size()};
    run::kick(built.particles, kicked, acceleration.view(), {1}, drift);
    drift += 1e-3;
    built.tree.refit(built.particles, kicked, drift);
    expect_nodes_hold_their_particles(built, drift);
    expect_nodes_hold_their_particles(built, drift + 2e-3);
  }
}

TEST(Groups, CoverTheActiveParticlesInNarrowRuns) {
  constexpr float kWidest = 0.2F;
  const Built built(testing::clumpy_box(6000, splat(1.0), 4));
  const std::vector<Position> position = download(built.particles.position.view());
  std::mt19937 random(5);
  Groups groups;
  for (const double share : {1.0, 0.2, 0.003}) {
    const exec::Buffer<LocalIndex> list = random_subset(built.particles.size(), share, random);
    const std::vector<LocalIndex> active = download(list.view());
    std::vector<LocalIndex> starts =
        download(groups
                     .form(built.tree, built.tree.view(built.particles, 0),
                           {list.view(), list.size()}, kWidest)
                     .starts);
    ASSERT_EQ(starts.at(0), 0);
    starts.push_back(static_cast<LocalIndex>(active.size()));
    for (std::size_t group = 0; group + 1 < starts.size(); ++group) {
      ASSERT_GT(starts[group + 1], starts[group]);
      ASSERT_LE(starts[group + 1] - starts[group], exec::kGroupSize);
      for (LocalIndex j = starts[group]; j < starts[group + 1]; ++j) {
        const Vec3d apart =
            (position[active[j]] - position[active[starts[group]]]).as<double>() * 0x1p-60;
        ASSERT_LE(largest(abs(apart.as<float>())), kWidest * 1.0001F);
      }
    }
  }
}

}  // namespace
}  // namespace parallax::tree
