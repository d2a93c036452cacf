#include <gmock/gmock.h>

#include "base/hdf5.hpp"
#include "suites/problems/gas/agreement.hpp"
#include "suites/problems/gas/profile.hpp"
#include "suites/tests/fixtures.hpp"

namespace parallax::suites::gas {
namespace {

Gas numbered_gas() {
  Gas gas;
  gas.time = 0.25;
  gas.box = {3, 1, 1};
  for (const Triple& site : cubic_lattice({3, 1, 1}, 1)) {
    gas.add(site, {site[0], 2, 3}, 2 * site[0], 3 * site[0]);
    gas.field.push_back({4, 5, site[0]});
  }
  return gas;
}

class GasFile : public testing::Test {
 protected:
  GasFile() { write_gas(path, written); }

  void renumber(const std::array<std::uint64_t, 3>& ids) const {
    const hdf5::Object file(H5Fopen(path.c_str(), H5F_ACC_RDWR, H5P_DEFAULT), "opening");
    file.open("PartType0").open("ParticleIDs").write_rows(0, ids.size(), ids.data());
  }

  ScratchFolder folder;
  std::filesystem::path path = folder.path() / "gas.hdf5";
  Gas written = numbered_gas();
};

TEST_F(GasFile, GivesBackWhatWasWritten) {
  const Gas read = read_gas(path);
  EXPECT_EQ(std::tie(read.time, read.box, read.position, read.velocity, read.field),
            std::tie(written.time, written.box, written.position, written.velocity, written.field));
  EXPECT_EQ(std::tie(read.mass, read.energy), std::tie(written.mass, written.energy));
  EXPECT_TRUE(read.density.empty());
}

TEST_F(GasFile, IsReadInTheOrderOfTheIds) {
  renumber({2, 3, 1});
  EXPECT_THAT(read_gas(path).mass, testing::ElementsAre(5, 1, 3));
}

TEST_F(GasFile, WithARepeatedOrStrangeIdIsAnError) {
  renumber({1, 1, 3});
  EXPECT_THROW(read_gas(path), RunError);
  renumber({1, 2, 4});
  EXPECT_THROW(read_gas(path), RunError);
}

TEST(DisplacedError, IsTheSlopeTimesTheDisplacement) {
  const Solution ramp = [](double x) {
    return std::map<std::string, double>{{"density", 8}, {"vx", 3 * x}};
  };
  // Particles of unit mass are 0.5 apart.
  EXPECT_NEAR(displaced_error(ramp, "vx", 4, 1, 0, 1, [](double x) { return x; }), 6, 1e-10);
}

TEST(MeanError, OfNoParticlesIsNoNumber) {
  const Solution zero = [](double) { return std::map<std::string, double>{{"vx", 0}}; };
  const Profile profile{{1, 2, 3}, {{"vx", {1, -3, 100}}}};
  EXPECT_EQ(mean_error(profile.between(0, 2), zero, "vx"), 2);
  EXPECT_TRUE(std::isnan(mean_error(profile.between(4, 5), zero, "vx")));
}

TEST(Convergence, FailsJustBelowTheRequiredOrder) {
  SuiteResult result;
  check_convergence("fast", Build::kCpu, {"vx", {8, 32}, {1, 0.49}}, {0.5, ""}, result);
  check_convergence("slow", Build::kCpu, {"vx", {8, 32}, {1, 0.51}}, {0.5, ""}, result);
  EXPECT_THAT(failed_checks(result), testing::ElementsAre("cpu.slow.convergence_vx"));
}

TEST(Cases, ComeInTheirOrderAndAnUnknownOneIsRefused) {
  const std::vector<Suite> hydro = select_suites({"hydro"});
  EXPECT_NO_THROW(require_known_cases(hydro, {"sedov"}));
  EXPECT_THAT([&] { require_known_cases(hydro, {"sod", "forces"}); },
              testing::ThrowsMessage<InputError>(
                  testing::HasSubstr("no case 'forces'; its cases are: sod, sound, alfven")));
}

}  // namespace
}  // namespace parallax::suites::gas
