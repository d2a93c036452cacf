#include <gmock/gmock.h>

#include "base/io/particle_arrays.hpp"
#include "base/snapshot/snapshot.hpp"
#include "base/snapshot/tests/binary_sample.hpp"
#include "base/tests/fixtures.hpp"

namespace parallax::io {
namespace {

using testing::BinarySample;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

class BinaryFormats : public ::testing::Test {
 protected:
  [[nodiscard]] std::string error(const std::string& bytes) const {
    return testing::message_of([&] { read_snapshot(folder.write("bad", bytes)); });
  }
  testing::TemporaryFolder folder;
};

TEST_F(BinaryFormats, EveryFlavourReadsTheSame) {
  for (int flavour = 0; flavour < 8; ++flavour) {
    const BinarySample sample{(flavour & 1) != 0, (flavour & 2) != 0, (flavour & 4) != 0, 0,
                              3000000000};
    const ParticleSet read = read_snapshot(folder.write("ic.dat", sample.bytes()));
    EXPECT_THAT(read.particles.types, ElementsAre(0, 0, 1, 1, 1, 4));
    EXPECT_THAT(read.particles.masses, ElementsAre(1, 2, 7, 7, 7, 3));
    EXPECT_THAT(read.particles.gas_energies, ElementsAre(0, 0.5));
    EXPECT_THAT(read.particles.coordinates.at(5), ElementsAre(5, 15, 25));
    EXPECT_THAT(read.particles.velocities.at(2), ElementsAre(-2, -12, -22));
    EXPECT_EQ(read.particles.ids.at(5), 3000000005);
    EXPECT_EQ(read.header.time, 0.25);
    EXPECT_EQ(read.header.box[2], 100);
    EXPECT_EQ(read.header.cosmology.value().h, 0.68);
  }
}

TEST_F(BinaryFormats, TheSharesOfAnyNumberOfReadersMakeTheWhole) {
  for (int readers = 1; readers < 9; ++readers) {
    const BinarySample sample{readers % 2 == 0, false, readers % 3 == 0};
    const ParticleArrays whole = read_snapshot(folder.write("ic.dat", sample.bytes())).particles;
    ParticleArrays parts;
    for (int reader = 0; reader < readers; ++reader) {
      const ParticleArrays part =
          read_share(snapshot::Snapshot(folder / "ic.dat", {reader, readers}), {});
      const auto append = [&](auto member) {
        std::ranges::copy(part.*member, std::back_inserter(parts.*member));
      };
      std::apply([&](auto... members) { (append(members), ...); },
                 std::tuple(&ParticleArrays::coordinates, &ParticleArrays::velocities,
                            &ParticleArrays::ids, &ParticleArrays::masses, &ParticleArrays::types,
                            &ParticleArrays::gas_energies));
    }
    EXPECT_EQ(std::tie(parts.coordinates, parts.velocities, parts.ids, parts.masses, parts.types,
                       parts.gas_energies),
              std::tie(whole.coordinates, whole.velocities, whole.ids, whole.masses, whole.types,
                       whole.gas_energies));
  }
}

TEST_F(BinaryFormats, ASetIsFoundByItsBaseNameOrAnyMember) {
  std::ignore = folder.write("snap.0", BinarySample{.files = 2}.bytes());
  EXPECT_THAT(testing::message_of([&] { read_snapshot(folder / "snap"); }),
              HasSubstr("snap.1: missing"));
  std::ignore = folder.write("snap.1", BinarySample{.files = 2, .first_id = 6}.bytes());
  for (const char* name : {"snap", "snap.0", "snap.1"}) {
    EXPECT_THAT(read_snapshot(folder / name).particles.ids,
                ElementsAre(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11));
  }
}

TEST_F(BinaryFormats, DamageIsNamed) {
  std::string bytes = BinarySample{}.bytes();
  EXPECT_THAT(error(bytes.substr(0, 300)), HasSubstr("truncated: the POS block needs 72 bytes"));
  bytes[8] = 4;
  EXPECT_THAT(error(bytes),
              HasSubstr("the POS block has 72 bytes, but the header calls for 21 values"));
  // 2^30 more particles give the same length in 32 bits, and would take 24 GiB.
  bytes[8] = 3;
  bytes[11] = 0x40;
  EXPECT_THAT(error(bytes), HasSubstr("the POS block has 72 bytes, but the header calls for"));

  bytes = BinarySample{.labelled = true}.bytes();
  EXPECT_THAT(error(bytes.replace(bytes.find("VEL "), 4, "VEX ")),
              HasSubstr("PartType0/Velocities is missing"));
}

}  // namespace
}  // namespace parallax::io
