#include "base/keys.hpp"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <nlohmann/json.hpp>

#include "base/tests/fixtures.hpp"

namespace parallax {
namespace {

using ::testing::HasSubstr;

enum class Colour : std::uint8_t { kRed, kGreen };

struct Sample {
  struct Extra {
    double weight = 0;
  };

  bool flag = false;
  int cells = 0;
  std::int64_t seed = 1;
  double end = 2;
  std::vector<double> lengths;
  std::optional<std::array<double, 3>> sides;
  Colour colour = Colour::kGreen;
  std::optional<std::filesystem::path> table;
  std::optional<Extra> extra;

  Keys keys() {
    Keys keys;
    const Keys::Table all = keys.table("a");
    all.add("flag", flag, "A flag.");
    all.add("cells", cells, {8, 64}, "Cells.").by_default("chosen");
    all.add("seed", seed, kNotNegative, "A seed.");
    all.add("end", end, kPositive, "The end.").is_time().may_change_on_restart();
    all.add("lengths", lengths, "Lengths.").is_length();
    all.add("sides", sides, "Sides.").or_one_for_all();
    all.add_choice("colour", colour, std::array{"red", "green"}, "A colour.").used_if([this] {
      return flag;
    });
    all.add("table", table, "A file.");
    const auto [optional, given] = keys.optional_table("extra", extra, "It may be left out.");
    optional.add("weight", given.weight, "A weight.").required();
    return keys;
  }
};

Sample sample_with(const std::vector<std::string>& overrides) {
  Sample sample;
  const Keys keys = sample.keys();
  keys.read(Settings(overrides, keys.names()));
  return sample;
}

Keys::Fixed fixed_key(const std::vector<std::string>& overrides, const std::string& name) {
  Sample sample;
  const Keys keys = sample.keys();
  keys.read(Settings(overrides, keys.names()));
  const std::vector<Keys::Fixed> all = keys.fixed();
  const auto found = std::ranges::find(all, name, &Keys::Fixed::name);
  return found == all.end() ? Keys::Fixed{} : *found;
}

RC_GTEST_PROP(Keys, ReadBackWhatTheyRecord, (std::uint64_t seed, bool flag)) {
  Sample sample;
  sample.flag = flag;
  sample.seed = static_cast<std::int64_t>(seed >> 1);
  sample.cells = *rc::gen::inRange(8, 65);
  for (const int length : *rc::gen::arbitrary<std::vector<int>>())
    sample.lengths.push_back(length / 7.0);
  if (*rc::gen::arbitrary<bool>()) sample.extra = {*rc::gen::arbitrary<int>() / 3.0};
  const nlohmann::ordered_json record = sample.keys().json();
  std::vector<std::string> overrides;
  for (const auto& [table, entries] : record.items()) {
    for (const auto& [name, value] : entries.items())
      overrides.push_back(fmt::format("{}.{}={}", table, name, value.dump()));
  }
  Sample again = sample_with(overrides);
  RC_ASSERT(again.seed == sample.seed);
  RC_ASSERT(again.lengths == sample.lengths);
  RC_ASSERT(again.keys().json().dump() == record.dump());
}

TEST(Keys, RecordOnlyWhatIsSetAndUsed) {
  EXPECT_EQ(sample_with({"a.colour=red"}).keys().json().dump(),
            R"({"a":{"flag":false,"seed":1,"end":2.0}})");
  EXPECT_EQ(sample_with({"a.colour=red", "a.flag=true"}).keys().json()["a"]["colour"], "red");
}

TEST(Keys, ScaleLengthsAndTimesAlone) {
  Sample sample = sample_with({"a.lengths=1,2", "a.sides=3"});
  sample.keys().scale(10, 100);
  EXPECT_THAT(sample.lengths, ::testing::ElementsAre(10, 20));
  EXPECT_THAT(*sample.sides, ::testing::ElementsAre(3, 3, 3));
  EXPECT_EQ(sample.end, 200);
}

TEST(Keys, AreFixedUnlessARestartMayChangeThem) {
  EXPECT_EQ(fixed_key({}, "a.end").name, "");
  EXPECT_EQ(fixed_key({}, "a.cells").value, "unset");
  EXPECT_EQ(fixed_key({}, "extra.weight").value, "unset");
  const Keys::Fixed seed = fixed_key({"a.seed=7"}, "a.seed");
  EXPECT_EQ(seed.value, "7");
  EXPECT_EQ(seed.default_value, "1");
}

TEST(Keys, FixAFileByItsContent) {
  const testing::TemporaryFolder folder;
  const auto value = [&](const char* name, const char* text) {
    return fixed_key({"a.table=" + folder.write(name, text).string()}, "a.table").value;
  };
  EXPECT_EQ(value("one", "1 2"), value("two", "1 2"));
  EXPECT_NE(value("one", "1 2"), value("one", "1 3"));
}

TEST(Keys, NameTheKeyOfABadValue) {
  for (const auto& [assignment, cause] : {std::pair("a.cells=4", "a.cells must be at least 8"),
                                          {"a.cells=9.5", "a.cells must be a whole number"},
                                          {"a.sides=1,2", "a.sides must be one number or three"},
                                          {"a.colour=blue", "a.colour must be one of"},
                                          {"a.flog=true", "did you mean 'a.flag'"}})
    EXPECT_THAT(testing::message_of([&] { sample_with({assignment}); }), HasSubstr(cause));
}

}  // namespace
}  // namespace parallax
