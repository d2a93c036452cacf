#include "engine/integrator/time_line.hpp"

#include <gmock/gmock.h>
#include <rapidcheck.h>

#include <cmath>
#include <set>
#include <sstream>

#include "engine/app/progress.hpp"

namespace parallax::run {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

TEST(TimeLine, KicksOfAnyBinsAddUpAndEveryStopIsHit) {
  EXPECT_TRUE(rc::check([] {
    const Expansion expansion(CosmologicalParameters{0.3, 0.05, 0.7});
    std::vector<double> stops;
    for (const int percent :
         *rc::gen::nonEmpty(rc::gen::container<std::set<int>>(rc::gen::inRange(10, 200)))) {
      stops.push_back(percent / 100.0);
    }
    TimeLine line(expansion, 0.1, 0.3, stops);
    std::vector<double> reached;
    double kicked = 0;
    for (int bin = 0;;) {
      if (bin >= line.level()) kicked += line.closing_kick(bin);
      reached.insert(reached.end(), line.stops_reached().begin(), line.stops_reached().end());
      if (line.finished()) break;
      if (bin >= line.level()) {
        bin = std::max(line.level(), *rc::gen::inRange(0, 4));
        kicked += line.opening_kick(bin);
      }
      line.advance(std::max({bin, line.level(), *rc::gen::inRange(0, 5)}));
    }
    RC_ASSERT(reached == stops);
    RC_ASSERT(line.time() == stops.back());
    RC_ASSERT(std::abs(kicked - expansion.kick(std::log(0.1), std::log(stops.back() / 0.1))) <
              1e-9);
  }));
}

TEST(TimeLine, DoesNotDependOnTheEnd) {
  const Expansion expansion(std::nullopt);
  TimeLine shorter(expansion, 1, 0.3, {2.05});
  TimeLine longer(expansion, 1, 0.3, {7});
  for (int step = 0; step < 13; ++step) {
    shorter.advance(2);
    longer.advance(2);
    EXPECT_EQ(shorter.time(), longer.time());
  }
}

std::string shown(bool terminal) {
  std::ostringstream out;
  Progress progress(out, terminal, true);
  for (int step = 0; step <= 1000; ++step)
    progress.update(step, step / 1000.0, step / 1000.0, step * 0.5);
  return out.str();
}

TEST(Progress, DrawsABarWithTheTimeLeftOnATerminal) {
  EXPECT_THAT(shown(true),
              HasSubstr("\r[##########----------]  50%  a = 0.5       step 500    0:04:10 left"));
}

TEST(Progress, WritesAFewPlainLinesToALog) {
  const std::string log = shown(false);
  EXPECT_THAT(log, Not(HasSubstr("\r")));
  EXPECT_THAT(log, Not(HasSubstr("\x1b")));
  EXPECT_NEAR(std::ranges::count(log, '\n'), 21, 1);
}

}  // namespace
}  // namespace parallax::run
