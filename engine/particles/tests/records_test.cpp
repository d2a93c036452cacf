#include <gtest/gtest.h>

#include <algorithm>

#include "base/tests/fixtures.hpp"
#include "engine/domain/domains.hpp"
#include "engine/io/transfer.hpp"
#include "engine/particles/entries.hpp"
#include "engine/tests/systems.hpp"

// CTest runs the `Ranks` test on one rank and on several, so no assertion may leave it early.
namespace parallax {
namespace {

// Each record holds its particle's mass, by which the tests recognise it.
struct GasTag {
  float mass;
  Vec3f spin;
};
struct StarTag {
  double mass;
};
struct SharedTag {
  float mass;
};

template <class Tag>
void start_tag(const HostParticle& particle) {
  particle.get<Tag>().mass = particle.mass;
}

std::shared_ptr<const Fields> tag_fields() {
  const auto fields = std::make_shared<Fields>();
  fields->add<GasTag>({"tag", kOfGas, {}, start_tag<GasTag>},
                      {{"gas.tag", &GasTag::mass},
                       {"gas.spin",
                        &GasTag::spin,
                        {"Spin", io::units::kVelocity, "", kInSnapshots | kFromIcs},
                        {.scale = [](double a) { return 4 * a; }}}});
  fields->add<StarTag>({"tag", kOfStars, {}, start_tag<StarTag>}, {{"star.tag", &StarTag::mass}});
  fields->add<SharedTag>({"shared", kOfGas | kOfStars, {}, start_tag<SharedTag>},
                         {{"tag", &SharedTag::mass}});
  return fields;
}

/// This rank's share of particles whose types take turns, and whose masses are their IDs. The spin
/// of gas is (ID, 0, -ID).
Particles tagged_particles(std::size_t count, const std::vector<std::uint8_t>& types) {
  const io::ParticleArrays all = testing::clumpy_box(count, splat(1.0), 5).particles;
  io::ParticleSet own;
  std::vector<float> spins;
  for (std::size_t i = domain::rank(); i < all.size(); i += domain::ranks()) {
    const auto id = static_cast<float>(i + 1);
    testing::add(own, testing::to_vec(all.coordinates[i]), {}, id, types[i % types.size()]);
    own.particles.ids.back() = i + 1;
    if (own.particles.types.back() == kGasType) spins.insert(spins.end(), {id, 0, -id});
  }
  own.particles.others.push_back({{kGasType, {"Spin", 3, io::units::kVelocity}}, spins});
  Particles particles = run::upload_particles(own.particles, Frame::periodic_box(splat(1.0)), 1);
  particles.add_records(tag_fields());
  run::upload_records(own.particles, 0, 1, particles);
  return particles;
}

/// The rows hold the masses of the particles of these types, in their order, and nothing else.
template <class Tag>
void expect_tags(const Particles& particles, TypeSet chosen) {
  const std::vector<std::uint8_t> types = exec::download(particles.type.view());
  const std::vector<float> masses = exec::download(particles.mass.view());
  std::vector<float> expected, found;
  for (std::size_t i = 0; i < types.size(); ++i) {
    if (includes(chosen, types[i])) expected.push_back(masses[i]);
  }
  for (const Tag& tag : exec::download(particles.view<Tag>().by_row))
    found.push_back(static_cast<float>(tag.mass));
  EXPECT_EQ(found, expected);
}

TEST(Ranks, RecordsFollowTheirParticlesThroughSortsAndMigration) {
  using Types = std::vector<std::uint8_t>;
  for (const Types& types : {Types{0}, Types{1}, Types{0, 1, 4, 1, 0}, Types{4, 0}}) {
    for (const std::size_t count : {2, 64, 1001}) {
      Particles particles = tagged_particles(count, types);
      domain::Domains domains;
      for (int pass = 0; pass < 2; ++pass) {
        domains.sort(particles);
        EXPECT_EQ(domain::total(particles.size()), count);
        expect_tags<GasTag>(particles, kOfGas);
        expect_tags<StarTag>(particles, kOfStars);
        expect_tags<SharedTag>(particles, kOfGas | kOfStars);
        std::vector<Position> positions = exec::download(particles.position.view());
        for (std::size_t i = 0; i < positions.size(); i += 3)
          std::swap(positions[i].x, positions[i].z);
        exec::upload<Position>(positions, particles.position.view());
      }
    }
  }
}

TEST(Records, OfANewTypeStartAsZerosAndTheOldOnesLastUntilTheNextSort) {
  Particles particles = tagged_particles(70, {0});
  exec::fill(particles.type.view().part(31, 2), kStarType);
  particles.note_type_change(kGasType, kStarType);
  const exec::Buffer<LocalIndex> parents(std::vector<LocalIndex>{3, 69});
  particles.append_copies(parents.view(), kStarType);
  EXPECT_EQ(particles.view<GasTag>().by_row.size(), 70);
  const std::vector<StarTag> stars = exec::download(particles.view<StarTag>().by_row);
  EXPECT_EQ(stars.size(), 4);
  EXPECT_EQ(std::ranges::count(stars, 0.0, &StarTag::mass), 4);
  expect_tags<SharedTag>(particles, kOfGas | kOfStars);

  // The entry of a particle that was gas shows its star's record alone.
  HostRecords records(particles, 30, 2);
  HostParticle particle = records.cursor();
  EXPECT_EQ(particle.get<GasTag>().spin.z, -4 * 31);
  particle.number = 1;
  EXPECT_EQ(particle.get<GasTag>().spin.z, 0);

  domain::Domains().sort(particles);
  expect_tags<GasTag>(particles, kOfGas);
  expect_tags<SharedTag>(particles, kOfGas | kOfStars);
}

TEST(Records, GoToASnapshotAndComeBackUnderTheirDeclaredName) {
  Particles particles = tagged_particles(kEntryPiece + 100, {1, 0, 4});
  domain::Domains().sort(particles);
  const testing::TemporaryFolder folder;
  io::SnapshotHeader header;
  header.box = {1, 1, 1};
  io::SnapshotWriter writer(folder / "s.hdf5", header, run::count_types(particles),
                            run::snapshot_contents(*particles.fields), kOneProcess);
  run::append_particles(particles, 2, writer);
  writer.close();
  writer.publish();

  const io::ParticleArrays read =
      io::read_snapshot(folder / "s.hdf5", {.others = particles.fields->read_from_ics()}).particles;
  std::vector<float> expected;
  for (std::size_t i = 0; read.types[i] == kGasType; ++i)
    expected.insert(expected.end(), {read.masses[i] / 2, 0, -read.masses[i] / 2});
  EXPECT_EQ(expected.size(), kEntryPiece + 100);
  EXPECT_TRUE(std::ranges::equal(read.values(kGasType, "Spin"), expected));
}

}  // namespace
}  // namespace parallax
