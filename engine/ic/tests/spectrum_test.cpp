#include <gmock/gmock.h>

#include <cmath>

#include "base/cosmology.hpp"
#include "base/tests/fixtures.hpp"
#include "engine/ic/linear_spectrum.hpp"

namespace parallax::ic {
namespace {

using ::testing::HasSubstr;

constexpr CosmologicalParameters kCosmology{0.3, 0.05, 0.7};

class Spectrum : public ::testing::Test {
 protected:
  [[nodiscard]] std::string rows(const std::string& format, double factor = 1) const {
    std::string text;
    for (int i = 0; i <= 600; ++i) {
      const double k = std::pow(10, -4 + i / 100.0);
      text += fmt::format(fmt::runtime(format), k, factor * fit(k));
    }
    return text;
  }
  [[nodiscard]] LinearSpectrum read(const std::string& text, SpectrumSource source = {},
                                    double highest_k = 10) const {
    source.file = folder.write("pk.txt", text);
    return {source, kCosmology, 0.01, highest_k};
  }
  [[nodiscard]] std::string error(const std::string& text, double highest_k = 10) const {
    return testing::message_of([&] { std::ignore = read(text, {}, highest_k); });
  }

  LinearSpectrum fit{{.file = {}, .redshift = {}, .sigma8 = 0.8, .n_s = 0.96}, kCosmology, 0, 0};
  testing::TemporaryFolder folder;
};

// A hundred points a decade resolve the baryon wiggles to better than 1e-3.
TEST_F(Spectrum, ATableGivesTheSameHoweverItWasSaved) {
  for (const std::string& text :
       {rows("{} {}\n"), "k P\r" + rows("{} {}\r"), "#  k/h  P\n" + rows("   {:.6E}   {:.6E}\r\n"),
        "\xEF\xBB\xBF" + rows("{}\t{}\n") + "\n\n", "k,P(k)\n" + rows("{},{}\n"),
        "My run\n\"k\";\"P\"\n" + rows("\"{}\";\"{}\" # note\n")}) {
    const LinearSpectrum table = read(text);
    for (const double k : {1e-4, 0.0123, 0.0777, 0.21, 9.0})
      EXPECT_NEAR(table(k) / fit(k), 1, 1e-3);
    EXPECT_NEAR(table.sigma8(), 0.8, 1e-4);
  }
}

TEST_F(Spectrum, ATableOfAnotherRedshiftIsScaledOrRefused) {
  const Cosmology cosmology(kCosmology);
  const std::string early =
      rows("{} {}\n", std::pow(cosmology.growth(0.02) / cosmology.growth(1), 2));
  EXPECT_NEAR(read("# Matter power spectrum P(k) at redshift z=49\n" + early).sigma8(), 0.8, 1e-4);
  EXPECT_NEAR(read(early, {.file = {}, .redshift = 49, .sigma8 = {}}).sigma8(), 0.8, 1e-4);
  EXPECT_NEAR(read(early, {.file = {}, .redshift = {}, .sigma8 = 0.9})(0.1) / fit(0.1), 81.0 / 64,
              1e-3);
  EXPECT_THAT(error(early), HasSubstr("State spectrum.redshift"));
}

TEST_F(Spectrum, ABadTableIsRefusedWithItsCause) {
  EXPECT_THAT(error(rows("{} {} 1 1 1 1 1\n")), HasSubstr("transfer function"));
  EXPECT_THAT(error(rows("{} {}\n"), 500), HasSubstr("covers k = 0.0001 to 100"));
  EXPECT_THAT(error("0,1;200,5\n"), HasSubstr("decimal points"));
  EXPECT_THAT(error("1 2\n3 nan\n"), HasSubstr("line 2"));
  EXPECT_THAT(error("1 2\n0.5 2\n"), HasSubstr("k must increase"));
  EXPECT_THAT(error("1 2\n2 x\n"), HasSubstr("'x' is not a number"));
  EXPECT_THAT(error(""), HasSubstr("0 rows"));
}

}  // namespace
}  // namespace parallax::ic
