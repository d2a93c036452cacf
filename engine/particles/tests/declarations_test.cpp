#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <stdexcept>

#include "base/errors.hpp"
#include "engine/particles/fields.hpp"

namespace parallax {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

struct Dust {
  float size;
  Vec3f drift;
};

struct PaddedDust {
  double age;
  float size;
};

Fields with_dust(bool enabled, const std::vector<std::string>& requested = {}) {
  Fields fields(requested);
  fields.add<Dust>({"dust", kOfGas | kOfStars, {enabled, "dust.enabled = true"}},
                   {{"dust.size",
                     &Dust::size,
                     {"GrainSize", io::units::kLength, "The mean size", kOnRequest | kFromIcs}},
                    {"dust.drift", &Dust::drift}});
  return fields;
}

TEST(Declarations, MustCoverEachByteOfARecordOnce) {
  Fields fields;
  EXPECT_THAT([&] { fields.add<Dust>({"dust", kOfGas}, {{"size", &Dust::size}}); },
              ThrowsMessage<std::logic_error>(HasSubstr("byte 4 of a record of 'dust' is in 0")));
  const auto twice = [&] {
    fields.add<Dust>({"dust", kOfGas},
                     {{"size", &Dust::size}, {"again", &Dust::size}, {"drift", &Dust::drift}});
  };
  EXPECT_THAT(twice,
              ThrowsMessage<std::logic_error>(HasSubstr("byte 0 of a record of 'dust' is in 2")));
  const auto padded = [&] {
    fields.add<PaddedDust>({"dust", kOfGas, {false}},
                           {{"age", &PaddedDust::age}, {"size", &PaddedDust::size}});
  };
  EXPECT_THAT(padded, ThrowsMessage<std::logic_error>(HasSubstr("byte 12")));
  EXPECT_TRUE(fields.records().empty());
}

TEST(Declarations, GiveARecordToItsTypesAlone) {
  EXPECT_EQ(with_dust(true).bytes_of(kStarType), sizeof(Dust));
  EXPECT_EQ(with_dust(true).bytes_of(1), 0);
  EXPECT_EQ(with_dust(true).read_from_ics().size(), 2);
  EXPECT_EQ(with_dust(false).bytes_of(kStarType), 0);
  EXPECT_TRUE(with_dust(false).read_from_ics().empty());
}

TEST(Declarations, WriteAnOptionalDatasetOnlyOnRequest) {
  EXPECT_FALSE(with_dust(true).writes("GrainSize"));
  EXPECT_TRUE(with_dust(true, {"GrainSize"}).writes("GrainSize"));
  EXPECT_NO_THROW(with_dust(true, {"GrainSize"}).check_requests());
  EXPECT_THAT([] { with_dust(false, {"GrainSize"}).check_requests(); },
              ThrowsMessage<InputError>(HasSubstr("GrainSize needs dust.enabled = true")));
}

TEST(Declarations, ListTheDatasetsThatARunLacksToo) {
  const Fields fields = with_dust(false);
  EXPECT_THAT(fields.optional_datasets(), ElementsAre("Acceleration", "GrainSize"));
  EXPECT_THAT(fields.table_of_datasets(),
              HasSubstr("| `GrainSize` | gas, stars | comoving kpc/h | The mean size | "
                        "dust.enabled = true | on request | yes |\n"));
}

}  // namespace
}  // namespace parallax
