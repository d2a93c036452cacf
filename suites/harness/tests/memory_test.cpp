#include <gmock/gmock.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <numeric>
#include <random>
#include <thread>

#include "suites/harness/memory/reordering.hpp"
#include "suites/harness/memory/spill.hpp"
#include "suites/tests/fixtures.hpp"

namespace parallax::suites::memory {
namespace {

/// With this budget, 20,000 rows lie in a file and make three blocks.
class SmallBudget : public testing::Test {
 protected:
  static constexpr std::size_t kRows = 20'000;

  SmallBudget() {
    spill_into(folder.path());
    set_budget(1 << 18);
  }
  ~SmallBudget() override {
    set_budget(kUsualBudget);
    spill_into({});
  }

  std::vector<std::uint64_t> random_keys(std::size_t count, std::uint64_t mask) {
    std::vector<std::uint64_t> keys(count);
    for (std::uint64_t& key : keys) key = random() & mask;
    return keys;
  }

  static std::size_t resident_bytes() {
    std::size_t all = 0, resident = 0;
    std::ifstream("/proc/self/statm") >> all >> resident;
    return resident * sysconf(_SC_PAGESIZE);
  }

  ScratchFolder folder;
  std::mt19937_64 random{1};
};

TEST_F(SmallBudget, AnArrayLeavesMemoryAndKeepsItsValues) {
  constexpr std::size_t kBytes = 64 << 20, kStride = 1000;
  const std::size_t most = resident_bytes() + kBytes / 8;
  std::vector<char> array(kBytes, 'a');
  for (std::size_t k = 0; k < kBytes; k += kStride) array[k] = static_cast<char>(k / kStride);
  for (int look = 0; look < 3000 && resident_bytes() > most; ++look)
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  EXPECT_LE(resident_bytes(), most);
  EXPECT_GE(most_spilled(), kBytes);
  EXPECT_TRUE(std::filesystem::is_empty(folder.path()));
  for (std::size_t k = 0; k < kBytes; k += kStride)
    ASSERT_TRUE(array[k] == static_cast<char>(k / kStride) && array[k + 1] == 'a') << k;
}

TEST_F(SmallBudget, AnArrayWithoutRoomOnDiskIsRefusedWithTheCause) {
  using testing::HasSubstr, testing::ThrowsMessage;
  EXPECT_THAT([] { return std::vector<char>(std::size_t{1} << 60); },
              ThrowsMessage<std::bad_alloc>(HasSubstr("No space left")));
  spill_into(folder.path() / "missing");
  EXPECT_THAT([] { return std::vector<char>(1 << 20); },
              ThrowsMessage<std::bad_alloc>(HasSubstr("missing: No such file")));
}

TEST_F(SmallBudget, AThreadWithoutRoomEndsTheProgramWithTheCause) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto in_threads = [&] {
    std::filesystem::remove(folder.path());
#pragma omp parallel num_threads(2)
    EXPECT_NE(std::vector<char>(1 << 20).data(), nullptr);
  };
  EXPECT_EXIT(in_threads(), testing::ExitedWithCode(2), "cannot keep an array of 1 MiB");
}

TEST_F(SmallBudget, SortingIsStableForAnyBitsOfTheKeys) {
  for (const std::uint64_t mask : {0ULL, 7ULL, 0xff'ffffULL, 0x8000'0000'00ff'0001ULL, ~0ULL}) {
    const std::vector<std::uint64_t> keys = random_keys(kRows, mask);
    const std::vector<Entry> sorted = sorted_rows(keys);
    ASSERT_EQ(sorted.size(), kRows);
    for (std::size_t k = 0; k < kRows; ++k) {
      ASSERT_EQ(sorted[k].key, keys.at(sorted[k].value));
      ASSERT_TRUE(k == 0 || std::pair(sorted[k - 1].key, sorted[k - 1].value) <
                                std::pair(sorted[k].key, sorted[k].value));
    }
  }
}

TEST_F(SmallBudget, LookingUpFindsTheFirstValueOrNone) {
  const std::vector<Entry> found =
      look_up(std::vector<std::uint64_t>{9, 4, 2, 4, 11}, {{4, 40}, {9, 90}, {4, 41}, {1, 10}});
  std::vector<std::uint64_t> values(found.size());
  for (const auto& [row, value] : found) values.at(row) = value;
  EXPECT_THAT(values, testing::ElementsAre(90, 40, kAbsent, 40, kAbsent));
  EXPECT_TRUE(std::ranges::is_sorted(found, {}, &Entry::key));
}

TEST_F(SmallBudget, ReorderingTakesAnyRowsOfAnyWidth) {
  for (const std::size_t count : {std::size_t{0}, std::size_t{5}, 3 * kRows / 2}) {
    std::vector<Entry> chosen(count);
    for (Entry& entry : chosen) entry.value = random() % kRows;
    const Reordering order(chosen, kRows);
    for (const std::size_t width : {1, 2, 3, 5, 6}) {
      std::vector<std::uint32_t> values(kRows * width);
      std::iota(values.begin(), values.end(), 0);
      const std::vector<std::uint32_t> taken = order(values);
      ASSERT_EQ(taken.size(), count * width);
      for (std::size_t k = 0; k < taken.size(); ++k)
        ASSERT_EQ(taken[k], chosen[k / width].value * width + k % width);
    }
  }
}

}  // namespace
}  // namespace parallax::suites::memory
