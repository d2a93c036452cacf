#include <dlfcn.h>
#include <gmock/gmock.h>

#include "base/errors.hpp"
#include "base/timers.hpp"
#include "engine/domain/delivery_staging.hpp"
#include "engine/exec/buffer.hpp"
#include "engine/exec/tests/mock_cuda/mock_cuda.hpp"

namespace parallax::exec {
namespace {

using mock_cuda::runtime;
using testing::HasSubstr;

// libomptarget would have opened it by now, to make its contexts and have them sleep in a wait.
const bool kDriverOpenedBeforeMain = dlopen("libcuda.so", RTLD_LAZY | RTLD_NOLOAD) != nullptr;

struct TwoWords {
  static constexpr const char* kName = "two words";
  static constexpr int kThreads = 64;
  std::uint64_t first, second;
  PARALLAX_KERNEL void operator()(Index /*block*/, int /*thread*/) const {}
};

std::string failure_of(const std::function<void()>& action) {
  try {
    action();
  } catch (const RunError& error) {
    return error.what();
  }
  return "none";
}

class Nvidia : public testing::Test {
 protected:
  Nvidia() {
    share_node(0, 1);
    open_device();
    finish();
    runtime() = {};
  }
  ~Nvidia() override { runtime().kernel_faulted = driver.refuses = false; }

  mock_cuda::Driver& driver =
      *static_cast<mock_cuda::Driver*>(dlsym(dlopen("libcuda.so.1", RTLD_NOW), "mock_cuda_driver"));
};

TEST_F(Nvidia, ARankTouchesOnlyItsOwnGpu) {
  EXPECT_FALSE(kDriverOpenedBeforeMain);
  share_node(6, 1);
  EXPECT_EQ(open_device().number, 2);
  EXPECT_THAT(runtime().contexts, testing::ElementsAre(2));
}

TEST_F(Nvidia, TheInterpreterIsNoGpu) {
  EXPECT_EQ(open_device().kind, "gpu");
  runtime().name = "PTX interpreter (sm_90)";
  EXPECT_EQ(open_device().kind, "virtual");
}

TEST_F(Nvidia, OffloadingCanBeSwitchedOff) {
  setenv("OMP_TARGET_OFFLOAD", "DISABLED", 1);
  EXPECT_THAT(failure_of(open_device), HasSubstr("finds no such device"));
  unsetenv("OMP_TARGET_OFFLOAD");
}

TEST_F(Nvidia, ALaunchGoesToTheDefaultStreamAndDoesNotWait) {
  launch_blocks(5, TwoWords{11, 22});
  EXPECT_THAT(driver.symbol, HasSubstr("TwoWords"));
  EXPECT_EQ(driver.blocks, 5);
  EXPECT_EQ(driver.threads, 64);
  EXPECT_EQ(driver.stream, nullptr);
  // Clang also passes what `num_teams` names.
  EXPECT_THAT(driver.parameters, testing::ElementsAre(0, 11, 22, 5));
  EXPECT_EQ(runtime().waits, 0);
}

TEST_F(Nvidia, FailedLaunchesAndWaitsAreReported) {
  const auto launch_one = [] { launch_blocks(1, TwoWords{}); };
  driver.refuses = true;
  EXPECT_THAT(failure_of(launch_one), HasSubstr("\"two words\": out of resources"));
  driver.refuses = false;

  runtime().kernel_faulted = true;
  const Buffer<int> values(1);
  Timers timers;
  for (const auto& wait : std::vector<std::function<void()>>{
           finish, [&] { download(values.view()); }, [&] { timers.root(); }}) {
    {
      const Timers::Scope scope(timers, "faulty");
      launch_one();
    }
    EXPECT_THAT(failure_of(wait), HasSubstr("an illegal address"));
  }
}

TEST_F(Nvidia, OnlyAScopeThatQueuedWorkRecordsAnEvent) {
  Timers timers;
  for (const bool works : {false, true, false, false, true, false}) {
    const Timers::Scope outer(timers, "outer");
    const Timers::Scope inner(timers, "inner");
    if (works) launch_blocks(1, TwoWords{});
  }
  EXPECT_EQ(runtime().events, 2);
  EXPECT_EQ(runtime().waits, 0);
  finish();
  EXPECT_GT(timers.root()["outer"]["inner"].seconds, 0);
  EXPECT_EQ(runtime().events, 3);
  EXPECT_EQ(runtime().waits, 1);
}

TEST_F(Nvidia, SmallUploadsDoNotWaitAndADownloadWaitsOnce) {
  Buffer<int> values(3);
  for (int i = 0; i < 3; ++i) upload<int>(std::vector{i + 7}, values.view().part(i, 1));
  EXPECT_EQ(runtime().waits, 0);
  EXPECT_THAT(download(values.view()), testing::ElementsAre(7, 8, 9));
  EXPECT_EQ(runtime().waits, 1);
  EXPECT_EQ(runtime().pageable_copies, 0);
}

TEST_F(Nvidia, UploadsBeyondTheStagingMemoryArrive) {
  for (const int count : {400'001, 2'000'000}) {
    std::vector<Buffer<int>> buffers(5);
    for (int i = 0; i < 5; ++i) buffers[i] = Buffer(std::vector(count, i));
    for (int i = 0; i < 5; ++i) EXPECT_TRUE(download(buffers[i].view()) == std::vector(count, i));
  }
}

TEST_F(Nvidia, MessagesAreStagedInPinnedMemoryThatIsUsedAgain) {
  Buffer<std::byte> values(1100);
  for (const int bytes : {1000, 1100, 900}) {
    const domain::Staging small(10), large(bytes);
    raw::queue_to_host(large.data(), values.view().device_address(), bytes);
  }
  finish();
  EXPECT_EQ(runtime().pageable_copies, 0);
  EXPECT_EQ(runtime().pinned_allocations, 2);
}

}  // namespace
}  // namespace parallax::exec
