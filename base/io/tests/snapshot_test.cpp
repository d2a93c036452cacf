#include "base/io/particle_arrays.hpp"

#include <gmock/gmock.h>
#include <rapidcheck.h>

#include <algorithm>

#include "base/io/sha256.hpp"
#include "base/io/snapshot_writer.hpp"
#include "base/tests/fixtures.hpp"

namespace parallax::io {
namespace {

ParticleArrays random_particles() {
  ParticleArrays particles;
  const auto real = [] { return *rc::gen::inRange(-1000000, 1000000) / 7.0; };
  const auto triple = [&] { return std::array{float(real()), float(real()), float(real())}; };
  for (const std::uint64_t id : *rc::gen::nonEmpty(
           rc::gen::unique<std::vector<std::uint64_t>>(rc::gen::arbitrary<std::uint64_t>()))) {
    particles.ids.push_back(id);
    particles.types.push_back(*rc::gen::inRange(0, kParticleTypes));
    particles.coordinates.push_back({real(), real(), real()});
    particles.velocities.push_back(triple());
    particles.accelerations.push_back(triple());
    particles.masses.push_back(std::abs(triple()[0]));
  }
  std::ranges::sort(particles.types);
  return particles;
}

TEST(Snapshot, ReadsBackWhatWasWritten) {
  const testing::TemporaryFolder folder;
  EXPECT_TRUE(rc::check([&] {
    const ParticleArrays written = random_particles();
    SnapshotHeader header{
        0.25, {3, 3, *rc::gen::element(3.0, 5.0)}, {}, {}, *rc::gen::arbitrary<bool>()};
    if (!header.code_units) header.cosmology = {0.3, 0.05, 0.7};
    write_snapshot(folder / "s.hdf5", header, written);
    const ParticleSet read = read_snapshot(folder / "s");
    RC_ASSERT(read.particles.ids == written.ids);
    RC_ASSERT(read.particles.types == written.types);
    RC_ASSERT(read.particles.coordinates == written.coordinates);
    RC_ASSERT(read.particles.velocities == written.velocities);
    RC_ASSERT(read.particles.accelerations == written.accelerations);
    RC_ASSERT(read.particles.masses == written.masses);
    RC_ASSERT(read.header.time == header.time && read.header.box == header.box);
    RC_ASSERT(read.header.code_units == header.code_units);
    RC_ASSERT(read.header.cosmology.has_value() == header.cosmology.has_value());
  }));
}

TEST(Snapshot, AnUnfinishedFileLeavesNothingBehind) {
  const testing::TemporaryFolder folder;
  {
    const SnapshotWriter writer(folder / "s.hdf5", {}, {0, 5}, {}, kOneProcess);
  }
  EXPECT_TRUE(std::filesystem::is_empty(folder / ""));
}

TEST(Sha256, MatchesTheStandardsExample) {
  const testing::TemporaryFolder folder;
  EXPECT_EQ(sha256(folder.write("abc", "abc")),
            "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
}

}  // namespace
}  // namespace parallax::io
