#include <gmock/gmock.h>

#include "base/tests/fixtures.hpp"
#include "engine/app/run_config.hpp"

namespace parallax {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

class Configuration : public ::testing::Test {
 protected:
  static constexpr const char* kMinimal =
      "[ic]\nfile = \"ic.hdf5\"\n[gravity]\nsoftening = 40\n[time]\nend = 1\n";

  [[nodiscard]] RunConfig read(const std::string& text,
                               const std::vector<std::string>& overrides = {}) const {
    return read_run_config(folder.write("run.toml", text), overrides);
  }
  [[nodiscard]] std::string error(const std::string& text,
                                  const std::vector<std::string>& overrides = {}) const {
    return testing::message_of([&] { std::ignore = read(text, overrides); });
  }

  testing::TemporaryFolder folder;
};

TEST_F(Configuration, HasTheDocumentedDefaults) {
  const RunConfig config = read(kMinimal);
  EXPECT_EQ(config.ic_file, folder / "ic.hdf5");
  EXPECT_EQ(config.output.dir, folder / "out");
  EXPECT_EQ(config.gravity.method, GravityMethod::kTreePm);
  EXPECT_EQ(config.time.accuracy, 0.025);
  EXPECT_TRUE(config.periodic);
  EXPECT_FALSE(config.cosmology || config.output.overwrite ||
               config.fields().writes("Acceleration"));
}

TEST_F(Configuration, TakesOverridesAsAShellPassesThem) {
  const RunConfig config =
      read(kMinimal, {"gravity.method=pm", "output.times=[0.5, 1]", "output.dir=2024", "time.end=2",
                      "time.end=3", "output.extra_fields=Acceleration", "ic.file=a=b c.hdf5"});
  EXPECT_EQ(config.gravity.method, GravityMethod::kPm);
  EXPECT_THAT(config.output.times, ElementsAre(0.5, 1));
  EXPECT_EQ(config.output.dir, folder / "2024");
  EXPECT_EQ(config.ic_file, folder / "a=b c.hdf5");
  EXPECT_EQ(config.time.end, 3);
  EXPECT_TRUE(config.fields().writes("Acceleration"));
}

TEST_F(Configuration, OpenBoundariesAndTheTreeImplyEachOther) {
  EXPECT_FALSE(read(kMinimal, {"gravity.method=tree"}).periodic);
  EXPECT_EQ(read(kMinimal, {"box.periodic=false"}).gravity.method, GravityMethod::kTree);
}

TEST_F(Configuration, ReadsAFileSavedOnWindows) {
  EXPECT_EQ(
      read("\xEF\xBB\xBF[ic]\r\nfile = 'x'\r\n[gravity]\r\nmethod = 'none'\r\n[time]\r\nend = 2")
          .time.end,
      2);
}

TEST_F(Configuration, SuggestsTheNearestKey) {
  EXPECT_THAT(error("[gravity]\nsoftning = 1"),
              HasSubstr("'gravity.softning'; did you mean 'gravity.softening'"));
  EXPECT_THAT(error("[time]\nsoftening = 1"), HasSubstr("did you mean 'gravity.softening'"));
  EXPECT_THAT(error("[gravty]\nmesh = 8"), HasSubstr("did you mean 'gravity.mesh'"));
  EXPECT_THAT(error("[cosmolgy]"), HasSubstr("did you mean 'cosmology'"));
  EXPECT_THAT(error(kMinimal, {"cosmology.omega_l=1"}), HasSubstr("'cosmology.omega_lambda'?"));
  EXPECT_THAT(error(kMinimal, {"end=1"}), HasSubstr("did you mean 'time.end'"));
}

TEST_F(Configuration, SuggestsNothingThatIsFar) {
  for (const char* far : {"time.banana=1", "gravity.theta=1", "ic.order=1", "colour.h0=1", "x=1"})
    EXPECT_THAT(error(kMinimal, {far}), ::testing::Not(HasSubstr("did you mean"))) << far;
  EXPECT_THAT(error(kMinimal, {"time.banana=1"}), HasSubstr("[time] has: "));
  EXPECT_THAT(error(kMinimal, {"gravity.soft=1"}), HasSubstr("did you mean 'gravity.softening'"));
}

TEST_F(Configuration, TakesListsWithCommas) {
  for (const std::string times : {"0.5,1", "0.5, 1", "[0.5,1]"})
    EXPECT_THAT(read(kMinimal, {"output.times=" + times}).output.times, ElementsAre(0.5, 1));
  for (const std::string products : {"power,image", "[power, image]", R"("power","image")"})
    EXPECT_EQ(read(kMinimal, {"analysis.products=" + products}).analysis.products.size(), 2);
  EXPECT_THAT(read(kMinimal, {"output.times=0.2,0.3", "output.times=[1]"}).output.times,
              ElementsAre(1));
  EXPECT_EQ(read(kMinimal, {"output.dir=a,b"}).output.dir, folder / "a,b");
  EXPECT_THAT(error(kMinimal, {"time.end=0,5"}), HasSubstr("must be a number"));
  EXPECT_THAT(error(kMinimal, {"output.times=0.5,,1"}), HasSubstr("must be a number"));
}

TEST_F(Configuration, NamesTheCauseOfABadValue) {
  const std::pair<const char*, const char*> cases[] = {
      {"time.end=nan", "time.end must be finite"},
      {"time.end=soon", "time.end must be a number"},
      {"time.max_step=0", "time.max_step must be above 0"},
      {"gravity.softening=-1", "gravity.softening must be at least 0"},
      {"gravity.mesh=12.5", "gravity.mesh must be a whole number"},
      {"gravity.mesh=100000", "gravity.mesh must be at most 4096"},
      {"gravity.method=fmm", "gravity.method must be one of"},
      {"box.size=[1, 2]", "one number or three"},
      {"box.periodic=1", "must be true or false"},
      {"output.times=[1, 0.5]", "0.5 follows 1"},
      {"cosmology.omega_m=0.3", "cosmology.omega_b is required"},
      {"run.exact=1", "true or false"},
      {"time.end", "expected KEY=VALUE"}};
  for (const auto& [assignment, cause] : cases)
    EXPECT_THAT(error(kMinimal, {assignment}), HasSubstr(cause));
  EXPECT_THAT(error("[ic]\nfile = ic.hdf5"), HasSubstr("run.toml, line 2"));
  EXPECT_THAT(error("[ic]\nfile = 'x'\n[time]\nend = 1"),
              HasSubstr("gravity.softening is required"));
}

}  // namespace
}  // namespace parallax
