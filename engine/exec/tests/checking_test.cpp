#include <gmock/gmock.h>

#include "base/tests/fixtures.hpp"
#include "engine/exec/buffer.hpp"

namespace parallax::exec {
namespace {

using ::testing::HasSubstr;

static_assert(!std::is_constructible_v<View<float>, float*, Index>,
              "only device memory makes a view");

struct Table {
  const float* values;
};

struct ReadTable {
  static constexpr const char* kName = "read table";
  View<float> out;
  Table table;
  PARALLAX_KERNEL void operator()(Index i) const { out[i] = table.values[i]; }
};

class Checking : public ::testing::Test {
 protected:
  Checking() { GTEST_FLAG_SET(death_test_style, "threadsafe"); }
  std::vector<float> on_host{1, 2, 3};
  Buffer<float> on_device{on_host};
  Buffer<float> out{3};
};

TEST_F(Checking, AllowsADevicePointerInAKernel) {
  launch(3, ReadTable{out.view(), {on_device.view().device_address()}});
  EXPECT_EQ(download(out.view()), on_host);
}

TEST_F(Checking, CatchesAHostPointerInAKernel) {
  EXPECT_THAT(
      testing::message_of<RunError>([&] { launch(3, ReadTable{out.view(), {on_host.data()}}); }),
      HasSubstr("kernel 'read table': 'values' points to host"));
}

TEST_F(Checking, CatchesAViewOfReleasedMemory) {
  const View<float> stale = Buffer<float>(3).view();
  EXPECT_THAT(testing::message_of<RunError>([&] { fill(stale, 0); }), HasSubstr("released"));
}

TEST_F(Checking, CatchesADevicePointerOnTheHost) {
  EXPECT_DEATH(fmt::print("{}", on_device.view()[0]), "the host used a device pointer");
}

TEST_F(Checking, CatchesAnIndexOutOfBounds) {
  EXPECT_EXIT(
      launch(4, Fill<float>{out.view(), 0}), [](int status) { return WIFSIGNALED(status); }, "");
}

}  // namespace
}  // namespace parallax::exec
