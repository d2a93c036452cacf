#include "suites/harness/measures/statistics.hpp"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <cmath>
#include <random>

#include "base/errors.hpp"

namespace parallax::suites {
namespace {

constexpr int kTrials = 10'000;
constexpr double kRate = 0.05;
constexpr double kRateTolerance = 0.009;  // Four binomial standard deviations.

template <class Distribution>
std::vector<double> draw(std::size_t count, Distribution& distribution, std::mt19937& random) {
  std::vector<double> sample(count);
  for (double& value : sample) value = distribution(random);
  return sample;
}

template <class Trial>
double rate_of(Trial trial) {
  std::mt19937 random(1);
  int hits = 0;
  for (int i = 0; i < kTrials; ++i) hits += trial(random) ? 1 : 0;
  return static_cast<double>(hits) / kTrials;
}

TEST(Statistics, SummarisesASample) {
  EXPECT_EQ(quantiles({4, 1, 3, 2, 5}, {0, 0.5, 0.875}), (std::vector{1.0, 3.0, 4.5}));
  EXPECT_EQ(largest_magnitude({1, -3, 2}), 3);
  EXPECT_EQ(relative_differences({3, 1}, {2, 2}), (std::vector{0.5, -0.5}));
  EXPECT_THROW(relative_differences({1}, {1, 2}), RunError);
}

RC_GTEST_PROP(Statistics, ANanAnywhereIsNeverHidden, ()) {
  std::vector<double> sample(*rc::gen::inRange(2, 40), 1.0);
  sample[*rc::gen::inRange<std::size_t>(0, sample.size())] = std::nan("");
  RC_ASSERT(std::isnan(quantile(sample, 0.5)));
  RC_ASSERT(std::isnan(largest_magnitude(sample)));
  RC_ASSERT(std::isnan(predicted_difference(sample, 0.01)));
  RC_ASSERT(std::isnan(predicted_maximum(sample, 0.01)));
  RC_ASSERT(std::isnan(ratio_interval(sample, {1, 2}, 0.95).low));
}

TEST(Statistics, TooSmallASampleGivesNan) {
  EXPECT_TRUE(std::isnan(quantile({}, 0.5)));
  EXPECT_TRUE(std::isnan(largest_magnitude({})));
  EXPECT_TRUE(std::isnan(predicted_difference({1}, 0.01)));
  EXPECT_TRUE(std::isnan(ratio_interval({1}, {1, 2}, 0.95).value));
  EXPECT_TRUE(std::isnan(ratio_interval({1, 2}, {0, 2}, 0.95).value));
}

TEST(Statistics, PredictedDifferenceRaisesTheStatedFalseAlarms) {
  std::normal_distribution<double> parent(3, 0.2);
  const auto alarm = [&](std::mt19937& random) {
    const auto pair = draw(2, parent, random);
    return std::abs(pair[0] - pair[1]) > predicted_difference(draw(8, parent, random), kRate);
  };
  EXPECT_NEAR(rate_of(alarm), kRate, kRateTolerance);
}

TEST(Statistics, PredictedMaximumRaisesTheStatedFalseAlarms) {
  std::lognormal_distribution<double> parent(-4, 0.5);
  const auto alarm = [&](std::mt19937& random) {
    const double limit = predicted_maximum(draw(8, parent, random), kRate);
    return parent(random) > limit;
  };
  EXPECT_NEAR(rate_of(alarm), kRate, kRateTolerance);
}

TEST(Statistics, RatioIntervalCoversTheTrueRatio) {
  std::lognormal_distribution<double> slow(std::log(12.0), 0.1);
  std::lognormal_distribution<double> fast(std::log(3.0), 0.03);
  const auto miss = [&](std::mt19937& random) {
    const auto numerators = draw(6, slow, random);
    const Interval interval = ratio_interval(numerators, draw(6, fast, random), 1 - kRate);
    return interval.low > 4 || interval.high < 4;
  };
  EXPECT_NEAR(rate_of(miss), kRate, kRateTolerance);
}

}  // namespace
}  // namespace parallax::suites
