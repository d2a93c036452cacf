#include "base/host_memory.hpp"

#include <map>

#include "base/tests/fixtures.hpp"

namespace parallax::testing {
namespace {

/// The limits of one kind on a host that has these files.
std::vector<double> memory_limits_with(const std::map<std::string, std::string>& files,
                                       MemoryLimit::Kind kind) {
  const TemporaryFolder root;
  for (const auto& [name, text] : files) {
    std::filesystem::create_directories((root / name).parent_path());
    std::ignore = root.write(name, text);
  }
  std::vector<double> bytes;
  for (const MemoryLimit& limit : host_memory_limits(root / "")) {
    if (limit.kind == kind) bytes.push_back(limit.bytes);
  }
  return bytes;
}

TEST(HostMemory, CountsSwap) {
  EXPECT_EQ(
      memory_limits_with({{"proc/meminfo", "MemTotal: 8 kB\nMemFree: 1 kB\nSwapTotal: 2 kB\n"}},
                         MemoryLimit::Kind::kPhysical),
      std::vector<double>{10240});
}

TEST(HostMemory, HasTheLimitsOfAllControlGroupsAboveTheProcess) {
  EXPECT_EQ(memory_limits_with({{"proc/meminfo", "SwapTotal: 1 kB\n"},
                                {"proc/self/cgroup", "0::/job/step/task\n"},
                                {"sys/fs/cgroup/job/step/task/memory.max", "max\n"},
                                {"sys/fs/cgroup/job/step/memory.max", "5000\n"},
                                {"sys/fs/cgroup/job/memory.max", "4000\n"},
                                {"sys/fs/cgroup/job/memory.swap.max", "0\n"},
                                {"sys/fs/cgroup/other/memory.max", "1\n"}},
                               MemoryLimit::Kind::kControlGroup),
            (std::vector<double>{6024, 4000}));
}

TEST(HostMemory, FindsAContainersGroupOfVersion1AtTheMount) {
  EXPECT_EQ(memory_limits_with({{"proc/self/cgroup", "5:cpu:/a\n4:memory:/docker/1f\n0::/\n"},
                                {"sys/fs/cgroup/memory/memory.limit_in_bytes", "3000\n"}},
                               MemoryLimit::Kind::kControlGroup),
            std::vector<double>{3000});
}

}  // namespace
}  // namespace parallax::testing
