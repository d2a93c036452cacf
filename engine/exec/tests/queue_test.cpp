#include <gtest/gtest.h>

#include <numeric>

#include "base/timers.hpp"
#include "engine/exec/buffer.hpp"

namespace parallax::exec {
namespace {

struct AddToEach {
  static constexpr const char* kName = "add to each";
  View<const int> terms;
  View<int> sums;
  PARALLAX_KERNEL void operator()(Index i) const { sums[i] += terms[i]; }
};

TEST(Queue, UploadsLaunchesCopiesAndTimersKeepTheirOrderWithOneWait) {
  constexpr int kCount = 300;
  Buffer<int> terms(kCount), sums(kCount), result(kCount);
  Timers timers;
  finish();
  const std::int64_t waits = counters().waits;
  fill(sums.view(), 0);
  for (std::vector<int> values(kCount); const int first : {1, 10, 100}) {
    const Timers::Scope scope(timers, "add");
    std::iota(values.begin(), values.end(), first);
    upload<int>(values, terms.view());
    launch(kCount, AddToEach{terms.view(), sums.view()});
  }
  copy_bytes(sums.view().as<const std::byte>(), result.view().as<std::byte>());
  const std::vector<int> found = download(result.view());
  EXPECT_EQ(timers.root()["add"].calls, 3);
  EXPECT_EQ(counters().waits - waits, kWarps ? 1 : 0);
  for (int i = 0; i < kCount; ++i) ASSERT_EQ(found[i], 111 + 3 * i);
}

#if defined(PARALLAX_NVIDIA)
TEST(Queue, AnOrdinaryTargetRegionFollowsTheQueuedKernels) {
  Buffer<int> values(1);
  fill(values.view(), 7);
  int* const value = values.view().device_address();
#pragma omp target teams distribute parallel for is_device_ptr(value) num_teams(1) thread_limit(32)
  for (int i = 0; i < 1; ++i) value[i] *= 6;
  EXPECT_EQ(download(values.view())[0], 42);
}
#endif

}  // namespace
}  // namespace parallax::exec
