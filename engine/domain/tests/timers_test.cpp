#include "base/timers.hpp"

#include <gtest/gtest.h>

#include "engine/domain/world.hpp"

namespace parallax {
namespace {

/// A device whose work takes hours, beside which the host's own time is nothing.
class SlowQueue : public ::testing::Test {
 protected:
  SlowQueue() {
    marks.clear();
    waits = hours = 0;
    timer_hooks() = {.wait = wait, .mark = mark};
  }
  ~SlowQueue() override { timer_hooks() = {}; }

  static std::shared_ptr<const QueueMark> mark() {
    return marks.emplace_back(std::make_shared<QueueMark>(), hours).first;
  }

  static void wait() {
    ++waits;
    const TimePoint start = std::chrono::steady_clock::now();
    for (const auto& [reached, after] : std::exchange(marks, {}))
      *reached = start + std::chrono::hours(after);
  }

  static double hours_in(const Timers::Node& node) { return node.seconds / 3600; }

  static inline std::vector<std::pair<std::shared_ptr<QueueMark>, int>> marks;
  static inline int waits, hours;
};

TEST_F(SlowQueue, EachScopeGetsTheWorkThatItQueuedWithoutWaiting) {
  Timers timers;
  const Timers::Scope run(timers, "steps");
  for (int step = 0; step < 2; ++step) {
    const Timers::Scope outer(timers, "outer");
    hours += 1;
    {
      const Timers::Scope inner(timers, "inner");
      hours += 2;
    }
    const Timers::Scope idle(timers, "idle");
  }
  EXPECT_EQ(waits, 0);
  Timers::Node& outer = timers.current()["outer"];
  EXPECT_EQ(waits, 1);
  EXPECT_EQ(hours_in(outer), 6);
  EXPECT_EQ(hours_in(outer["inner"]), 4);
  EXPECT_EQ(hours_in(outer["idle"]), 0);
  EXPECT_EQ(outer["idle"].calls, 2);
}

TEST_F(SlowQueue, TheHostsTimeCountsWhereTheDeviceIsAhead) {
  Timers timers;
  hours = -2;
  double on_host = 0;
  {
    const Timers::Scope scope(timers, "output");
    const HostStopwatch stopwatch;
    hours = -1;
    while (on_host == 0) on_host = stopwatch.seconds();
  }
  EXPECT_GE(timers.root()["output"].seconds, on_host);
  EXPECT_LE(timers.root()["output"].seconds, timers.root().seconds);
}

TEST_F(SlowQueue, AStopwatchWaitsForTheDeviceButTimingARankDoesNot) {
  {
    const domain::Waiting waiting;
  }
  EXPECT_EQ(waits, 0);
  EXPECT_GE(Stopwatch().seconds(), 0);
  EXPECT_EQ(waits, 1);
}

}  // namespace
}  // namespace parallax
