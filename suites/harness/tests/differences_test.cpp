#include "suites/harness/measures/compare/differences.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <random>

#include "base/hdf5.hpp"
#include "suites/harness/runner/files/temporary_folder.hpp"
#include "suites/harness/runner/outside/ic_file.hpp"

namespace parallax::suites::compare {
namespace {

snapshot::Snapshot snapshot_of(const std::filesystem::path& path,
                               const std::vector<std::uint64_t>& ids,
                               const std::vector<double>& values) {
  {
    const auto file = hdf5::Object::create_file(path);
    file.create_group("Header").set_attribute<std::uint64_t>("NumPart_ThisFile", ids.size());
    const auto group = file.create_group("PartType0");
    group.write_dataset("ParticleIDs", {ids.size()}, ids.data());
    group.write_dataset("x", {ids.size()}, values.data());
  }
  return snapshot::Snapshot(path);
}

TEST(Differences, FindEveryChangedBitAndEveryLostParticle) {
  const TemporaryFolder folder;
  std::mt19937 random(1);
  for (int trial = 0; trial < 100; ++trial) {
    std::array<std::vector<std::uint64_t>, 2> ids{{{0}, {0}}};
    std::array<std::vector<double>, 2> values{{{1}, {1}}};
    std::size_t changed = 0, lost = 0;
    for (std::uint64_t id = 1; id < 50; ++id) {
      const double value =
          std::ldexp(std::normal_distribution<>()(random), static_cast<int>(random() % 200) - 100);
      const auto fate = random() % 8;
      changed += fate == 2 ? 1 : 0;
      lost += fate < 2 ? 1 : 0;
      for (const unsigned side : {0, 1}) {
        if (fate == side) continue;
        ids[side].push_back(id);
        values[side].push_back(fate == 2 && side == 1 ? std::nextafter(value, 0) : value);
      }
    }
    const auto a = snapshot_of(folder.path() / "a", ids[0], values[0]);
    const auto b = snapshot_of(folder.path() / "b", ids[1], values[1]);
    const Differences found = find_differences(a, b, {.tolerance = 0});
    EXPECT_EQ(found.fields.at(0).beyond_tolerance, changed);
    EXPECT_EQ(found.count_missing(), lost);
    EXPECT_EQ(find_differences(b, a, {.tolerance = 1e-15}).fields.at(0).beyond_tolerance, 0);
  }
}

TEST(Differences, NothingAgreesWithNothing) { EXPECT_FALSE(Differences{}.agree()); }

TEST(OutsideIc, EveryFormatReadsBack) {
  const io::ParticleSet ic{
      {.time = 0.5, .box = {8, 8, 8}, .cosmology = {{0.3, 0, 0.7}}, .units = {}},
      {{{1, 2, 3}, {4, 5, 6}, {7, 0.5, 0}},
       {{1, 0, 0}, {0, 2, 0}, {0, 0, 3}},
       {},
       {1, 2, 3},
       {9, 4, 5},
       {0, 1, 1},
       {6}},
      {}};
  for (const int format : {0, 1, 2, 3}) {
    const TemporaryFolder folder;
    const io::ParticleSet back = io::read_snapshot(
        outside::write_ic(folder.path() / "ic", static_cast<outside::IcFormat>(format), ic));
    const auto contents = [](const io::ParticleSet& snapshot) {
      const io::ParticleArrays& all = snapshot.particles;
      return std::tuple(snapshot.header.time, snapshot.header.box,
                        snapshot.header.cosmology.value().h, all.coordinates, all.velocities,
                        all.masses, all.ids, all.types, all.gas_energies);
    };
    EXPECT_EQ(contents(back), contents(ic)) << format;
  }
}

}  // namespace
}  // namespace parallax::suites::compare
