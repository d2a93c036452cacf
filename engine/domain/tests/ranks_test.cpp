#include <gtest/gtest.h>

#include <cstdlib>
#include <memory>
#include <set>

#include "engine/domain/domains.hpp"
#include "engine/io/transfer.hpp"
#include "engine/tests/systems.hpp"

// CTest runs these on one rank and on several. An assertion must not leave a test early, since the
// other ranks would wait.
namespace parallax::domain {
namespace {

/// Every rank knows the whole system, and starts with every so many of its particles.
Particles dealt_out(const io::ParticleArrays& all, const Frame& frame) {
  io::ParticleSet own;
  for (std::size_t i = rank(); i < all.size(); i += ranks()) {
    testing::add(own, testing::to_vec(all.coordinates[i]), {}, all.masses[i]);
    own.particles.ids.back() = i;
  }
  return run::upload_particles(own.particles, frame, 1);
}

struct ReachOfParticle {
  static constexpr const char* kName = "address particles";
  exec::View<const Position> position;
  float reach;

  PARALLAX_KERNEL tree::GroupBox operator()(Index i) const {
    return {to_narrow(position[i]), splat(reach)};
  }
};

TEST(Ranks, GhostsAreAllThatIsInReachAndFindTheirWayBack) {
  int turned = 0;
  for (std::uint32_t seed = 0; seed < 12; ++seed) {
    const Vec3d sides = seed % 2 == 0 ? splat(1.0) : Vec3d{0.37, 1, 0.8};
    const Frame frame =
        seed % 3 == 2 ? Frame::open_cube(splat(0.5), 1.01) : Frame::periodic_box(sides);
    const io::ParticleArrays all = testing::clumpy_box(seed == 0 ? 2 : 600, sides, seed).particles;
    const double reach = 0.002 * (1 + seed * seed);
    Particles particles = dealt_out(all, frame);
    Domains domains;
    domains.sort(particles);
    if (seed > 0) {
      EXPECT_NEAR(particles.size(), 600.0 / ranks(), 0.05 * 600 / ranks());
    }
    if (seed % 4 == 1) {  // Uneven work opens the curve elsewhere.
      std::vector<float> work;
      for (const Position& x : exec::download(particles.position.view()))
        work.push_back(x.x < frame.period.x / 3 && x.y < frame.period.y / 2 ? 10 * kWorkPerUpdate
                                                                            : 0);
      particles.work = exec::Buffer<float>(work);
      particles.clear_forces();
      std::optional<exec::Scratch<tree::Key>> keys;
      domains.sort(particles, keys, kWorkPerSort);
      turned += exec::download(domains.owners(frame).starts)[0] != 0 ? 1 : 0;
    }
    EXPECT_EQ(total(particles.size()), std::ssize(all.ids));

    const SendList ghosts =
        send_to_neighbours(domains.owners(frame), particles.size(),
                           ReachOfParticle{particles.position.view(), static_cast<float>(reach)});
    const auto ghost_ids = ghosts.fetch<std::uint64_t>(particles.id.view());
    const std::vector<std::uint64_t> own = exec::download(particles.id.view());
    std::multiset<std::uint64_t> known(own.begin(), own.end());
    for (const std::uint64_t id : exec::download(ghost_ids.view())) known.insert(id);
    const auto place = [&](std::size_t i) {
      return frame.to_position(testing::to_vec(all.coordinates[i]));
    };
    int wrong = 0;
    for (const std::uint64_t i : own) {
      for (std::size_t j = 0; j < all.size(); ++j) {
        if (testing::length(frame.separation(place(i), place(j))) < reach && known.count(j) != 1)
          ++wrong;
      }
    }
    EXPECT_EQ(wrong, 0) << "seed " << seed;
    EXPECT_EQ(
        exec::download(ghosts.give_back(ghost_ids.view()).view()),
        exec::download(exec::gathered<std::uint64_t>(particles.id.view(), ghosts.items()).view()));
  }
  EXPECT_EQ(turned > 0, !alone());
}

struct Digits {
  std::int64_t value = 0, scale = 1;

  void merge(const Digits& later) {
    *this = {value * later.scale + later.value, scale * later.scale};
  }
};

TEST(Ranks, MergeInTheirOrderAndCountIn64Bits) {
  Digits expected;
  for (int other = 0; other < ranks(); ++other) expected.merge({other + 1, 10});
  EXPECT_EQ(merged(Digits{rank() + 1, 10}).value, expected.value);
  std::array<std::uint64_t, 1> counts{std::uint64_t{1} << 40};
  add_up_before(counts);
  EXPECT_EQ(counts[0], static_cast<std::uint64_t>(rank()) << 40);
}

// Only the marked pages of the sender's buffer ever exist.
TEST(TwoRanks, AMessageMayExceed2GiB) {
  if (alone()) GTEST_SKIP() << "needs two ranks";
  constexpr std::size_t kBytes = (std::size_t{1} << 31) + 12345;
  constexpr std::size_t kStride = 99991 * 101;
  const std::unique_ptr<std::byte, decltype(&std::free)> bytes(
      static_cast<std::byte*>(std::calloc(kBytes, 1)), std::free);
  const auto mark = [](std::size_t i) { return static_cast<std::byte>(1 + i % 251); };
  transport::Messages messages;
  if (rank() == 0) {
    for (std::size_t i = (kBytes - 1) % kStride; i < kBytes; i += kStride) bytes.get()[i] = mark(i);
    messages.send(1, bytes.get(), kBytes);
  }
  if (rank() == 1) messages.receive(0, bytes.get(), kBytes);
  messages.wait();
  for (std::size_t i = (kBytes - 1) % kStride; rank() == 1 && i < kBytes; i += kStride)
    EXPECT_EQ(bytes.get()[i], mark(i));
}

}  // namespace
}  // namespace parallax::domain
