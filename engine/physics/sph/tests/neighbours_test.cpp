#include <gtest/gtest.h>

#include <random>

#include "engine/domain/domains.hpp"
#include "engine/exec/neighbour_driver.hpp"
#include "engine/io/transfer.hpp"
#include "engine/physics/sph/margin.hpp"
#include "engine/physics/sph/neighbourhood.hpp"
#include "engine/tests/systems.hpp"

// CTest runs this on one rank and on several, so no assertion may leave it early.
namespace parallax::sph {
namespace {

/// A set of IDs below 4096, as sums that floats hold exactly.
template <class Real>
struct SetDigest {
  Real count, sum, scrambled, greatest;

  bool operator==(const SetDigest&) const = default;
};

struct DigestOfOne {
  static constexpr const char* kName = "digests of IDs";
  exec::View<const std::uint64_t> id;

  PARALLAX_KERNEL static SetDigest<float> of(std::uint64_t id) {
    return {1, static_cast<float>(id), static_cast<float>(id * id * id % 4093),
            static_cast<float>(id)};
  }
  PARALLAX_KERNEL SetDigest<float> operator()(LocalIndex i) const { return of(id[i]); }
};

template <bool kEitherRadius>
struct DigestNeighbours {
  static constexpr const char* kName = "digest neighbours";
  static constexpr bool kMutual = kEitherRadius;

  template <class Real>
  struct Source {
    Real radius;
    SetDigest<Real> digest;
  };
  template <class Real>
  using Target = Source<Real>;
  template <class Real>
  using Sum = SetDigest<Real>;
  template <class Real>
  PARALLAX_KERNEL static Real& maximum(Sum<Real>& sum) {
    return sum.greatest;
  }

  Search search;
  exec::View<const LocalIndex> origin;
  exec::View<const SetDigest<float>> digests;
  exec::View<SetDigest<float>> found;

  [[nodiscard]] PARALLAX_KERNEL Source<float> source(LocalIndex slot) const {
    return {search.radius(slot), digests[slot]};
  }
  [[nodiscard]] PARALLAX_KERNEL Source<float> target(LocalIndex slot) const { return source(slot); }

  template <class Real>
  PARALLAX_KERNEL void pair(const Source<Real>& own, const Source<Real>& other,
                            const exec::Separation<Real>& separation, Sum<Real>& sum) const {
    const Real radius = kMutual ? exec::max(own.radius, other.radius) : own.radius;
    const Real inside = separation.distance < radius ? other.digest.count : Real{};
    sum = {sum.count + inside, sum.sum + inside * other.digest.sum,
           sum.scrambled + inside * other.digest.scrambled,
           exec::max(sum.greatest, inside * other.digest.greatest)};
  }

  PARALLAX_KERNEL void store(LocalIndex slot, const Sum<float>& sum) const {
    found[origin[slot]] = sum;
  }
};

/// Clumps of moving gas and dark matter, with supports that differ a hundredfold.
struct GasCloud {
  static constexpr std::uint32_t kCrowdedSeed =
      14;  ///< One support holds all of its open frame's gas.

  Frame frame;
  io::ParticleArrays all;
  std::vector<float> supports;
  std::vector<std::uint8_t> bins;
  tree::Age age;

  explicit GasCloud(std::uint32_t seed) {
    const Vec3d sides = seed % 2 == 0 ? splat(1.0) : Vec3d{1, 0.2, 0.45};
    frame = seed % 5 == 4 ? Frame::open_cube(splat(0.5), 1.5) : Frame::periodic_box(sides);
    all = testing::clumpy_box(seed == 0 ? 3 : 1500, sides, seed).particles;
    age = {seed % 3 == 0 ? 0 : smallest(sides) * tree::kLongestTravel, 1};
    std::mt19937 random(seed);
    std::uniform_real_distribution<float> uniform;
    const float active = seed % 4 < 2 ? 0.5F : 0.01F;
    for (std::size_t i = 0; i < all.size(); ++i) {
      all.types[i] = seed == 0 || uniform(random) < 0.8F ? kGasType : 1;
      for (float& component : all.velocities[i]) component = uniform(random) - 0.5F;
      const float rarity = uniform(random) * (seed % 7 < 3 ? 1 : 0.5F);
      supports.push_back(
          static_cast<float>(smallest(sides) / 2 * std::pow(0.01, 1 - rarity * rarity * rarity)));
      bins.push_back(i == 0 || uniform(random) < active ? 1 : 0);
    }
    if (seed != kCrowdedSeed) return;
    all.types[0] = kGasType;
    supports[0] = 1.4F;
  }

  [[nodiscard]] Particles own_share() const {
    io::ParticleSet own;
    std::vector<GasState> gas;
    std::vector<std::uint8_t> own_bins;
    for (std::size_t i = domain::rank(); i < all.size(); i += domain::ranks()) {
      testing::add(own, testing::to_vec(all.coordinates[i]), testing::to_vec(all.velocities[i]), 1,
                   all.types[i]);
      own.particles.ids.back() = i;
      if (all.types[i] == kGasType) gas.emplace_back().support = supports[i];
      own_bins.push_back(bins[i]);
    }
    Particles particles = run::upload_particles(own.particles, frame, 1);
    particles.clear_forces();
    const auto fields = std::make_shared<Fields>();
    declare_fields(*fields, {}, {LengthUnit::kCode, {}, true, {}}, true);
    particles.add_records(fields);
    exec::upload<GasState>(gas, particles.view<GasState>().by_row);
    particles.bin = exec::Buffer(own_bins);
    return particles;
  }

  /// Nothing if rounding could decide a pair.
  [[nodiscard]] std::optional<SetDigest<float>> brute_force(std::size_t i, bool mutual) const {
    const auto place = [&](std::size_t j) {
      return frame.to_position(testing::to_vec(all.coordinates[j]) +
                               testing::to_vec(all.velocities[j]) * age.drift);
    };
    SetDigest<float> set{};
    for (std::size_t j = 0; j < all.size(); ++j) {
      if (all.types[j] != kGasType) continue;
      const double radius = mutual ? std::max(supports[i], supports[j]) : supports[i];
      const double distance = testing::length(frame.separation(place(i), place(j)));
      if (std::abs(distance / radius - 1) < 2e-6) return {};
      const SetDigest<float> one = distance < radius ? DigestOfOne::of(j) : SetDigest<float>{};
      set = {set.count + one.count, set.sum + one.sum, set.scrambled + one.scrambled,
             std::max(set.greatest, one.greatest)};
    }
    return set;
  }
};

TEST(Ranks, NeighbourSetsEqualBruteForce) {
  std::int64_t compared = 0, pairs = 0, longest = 0;
  for (std::uint32_t seed = 0; seed < 16; ++seed) {
    const GasCloud cloud(seed);
    Particles particles = cloud.own_share();
    domain::Domains domains;
    tree::Tree tree;
    std::optional<exec::Scratch<tree::Key>> keys;
    domains.sort(particles, keys);
    tree.build(particles, keys->view());
    if (cloud.age.drift > 0) tree.refit(particles, {}, cloud.age.drift);

    const std::vector<std::uint64_t> ids = exec::download(particles.id.view());
    std::vector<LocalIndex> chosen;
    for (LocalIndex i = 0; i < particles.size(); ++i) {
      if (cloud.all.types[ids[i]] == kGasType && cloud.bins[ids[i]] == 1) chosen.push_back(i);
    }
    const exec::Buffer<LocalIndex> list(chosen);
    const Selection active{list.view(), list.size()};
    const exec::Buffer<Lag> lags(std::vector<Lag>(2));
    const Prediction now = Prediction::of(particles, lags.view(), 0, 1, {1, 1, 1, 0});
    Neighbourhood near;
    near.gather(particles, {tree, cloud.age, domains.owners(cloud.frame)}, active, now);
    near.update_supports(particles, tree, active, now);
    const Search search = near.search_for_active(now, active.count);
    exec::Buffer<SetDigest<float>> digests(near.size()), found(particles.size());
    near.spread(DigestOfOne{particles.id.view()}, digests.view());

    exec::NeighbourDriver driver;
    if (seed % 3 == 1) driver.keep(search);
    const auto check = [&]<bool kMutual>(const DigestNeighbours<kMutual>& task) {
      exec::fill(found.view(), {});
      do {
        driver.run(task);
      } while (!driver.had_room());
      const std::vector<SetDigest<float>> sets = exec::download(found.view());
      int wrong = 0;
      for (const LocalIndex i : chosen) {
        const auto expected = cloud.brute_force(ids[i], kMutual);
        if (!expected) continue;
        wrong += sets[i] == *expected ? 0 : 1;
        pairs += static_cast<std::int64_t>(expected->count);
        if (!cloud.frame.periodic)
          longest = std::max(longest, static_cast<std::int64_t>(expected->count));
        ++compared;
      }
      EXPECT_EQ(wrong, 0) << "seed " << seed << (kMutual ? ", either radius" : ", own radius");
    };
    check(DigestNeighbours<false>{search, near.origin(), digests.view(), found.view()});
    check(DigestNeighbours<true>{search, near.origin(), digests.view(), found.view()});
  }
  EXPECT_GT(domain::total(compared), 8000);
  EXPECT_GT(domain::total(pairs), 100000);
  EXPECT_GT(domain::greatest(longest), 1024) << "a CPU should take some list in pieces";
}

TEST(Margin, ListsMadeAheadAreRenewedWhereSupportsOutgrowThem) {
  GasCloud cloud(2);
  cloud.age = {};
  std::mt19937 random(2);
  std::uniform_real_distribution<float> uniform;
  for (auto& point : cloud.all.coordinates)
    point = {uniform(random), uniform(random), uniform(random)};
  std::ranges::fill(cloud.all.types, kGasType);
  std::ranges::fill(cloud.bins, 1);
  std::ranges::fill(cloud.supports, 0.1F);
  cloud.all.coordinates[0] = {0.01, 0.4, 0.4};  // Its kernel will cross the box's face.
  Particles particles = cloud.own_share();
  tree::Tree tree;
  {
    const exec::Scratch<tree::Key> keys(particles.size());
    tree::CurveOrder().sort(particles, keys.view());
    tree.build(particles, keys.view());
  }
  const Selection all = Selection::all(particles.size());
  const exec::Buffer<Lag> lags(std::vector<Lag>(2));
  const Prediction now = Prediction::of(particles, lags.view(), 0, 1, {1, 1, 1, 0});
  Neighbourhood near;
  near.gather(particles, {tree, cloud.age, {}}, all, now);
  exec::Buffer<SetDigest<float>> digests(near.size()), found(particles.size());
  near.spread(DigestOfOne{particles.id.view()}, digests.view());

  Margin margin;
  exec::NeighbourDriver driver;
  Search search = near.search_for_active(now, all.count);
  const Search wider = margin.widen(near.tree(), search);
  do {
    driver.run_ahead(DigestNeighbours<false>{search, near.origin(), digests.view(), found.view()},
                     wider);
  } while (!driver.had_room());

  const std::vector<std::uint64_t> ids = exec::download(particles.id.view());
  const auto expect_right = [&](bool mutual) {
    const std::vector<SetDigest<float>> sets = exec::download(found.view());
    int right = 0, wrong = 0;
    for (std::size_t i = 0; i < sets.size(); ++i) {
      if (const auto expected = cloud.brute_force(ids[i], mutual))
        ++(sets[i] == *expected ? right : wrong);
    }
    EXPECT_EQ(wrong, 0) << (mutual ? "either radius" : "own radius");
    EXPECT_GT(right, 1400);
  };
  expect_right(false);

  std::vector<GasState> gas = exec::download(particles.view<GasState>().by_row);
  for (std::size_t i = 0; i < gas.size(); ++i)
    gas[i].support = cloud.supports[ids[i]] *= ids[i] == 0 ? 1.7F : 1.004F;
  exec::upload<GasState>(gas, particles.view<GasState>().by_row);
  near.update_supports(particles, tree, all, now);
  search = near.search_for_active(now, all.count);
  const exec::View<const std::uint8_t> stale = margin.stale_groups(near.tree(), search);
  ASSERT_GT(stale.size(), 0) << "most groups should keep their lists";
  driver.keep(search, stale);
  driver.run(DigestNeighbours<true>{search, near.origin(), digests.view(), found.view()});
  expect_right(true);
  driver.run(DigestNeighbours<false>{search, near.origin(), digests.view(), found.view()});
  expect_right(false);
}

}  // namespace
}  // namespace parallax::sph
