#include <gmock/gmock.h>
#include <rapidcheck.h>

#include <algorithm>
#include <array>
#include <numeric>
#include <random>

#include "engine/exec/reduce.hpp"
#include "engine/exec/scan.hpp"
#include "engine/exec/scatter.hpp"
#include "engine/exec/sort.hpp"

namespace parallax::exec {
namespace {

// Lengths around every chunk size, and values with many repeats.
template <class T>
std::vector<T> random_values(T largest) {
  const auto longest = *rc::gen::element(3, 70, 1100, 40000);
  std::vector<T> values(*rc::gen::resize(100, rc::gen::inRange(0, longest)));
  std::mt19937_64 random(*rc::gen::arbitrary<std::uint32_t>());
  for (T& value : values) value = std::uniform_int_distribution<T>(0, largest)(random);
  return values;
}

TEST(Sort, IsStableAndComplete) {
  EXPECT_TRUE(rc::check([] {
    auto values = random_values(*rc::gen::element<std::uint64_t>(0, 9, ~std::uint64_t{0}));
    if (!values.empty() && *rc::gen::arbitrary<bool>()) {  // Nearly in order, as after a step.
      std::ranges::sort(values);
      std::swap(values[values.size() / 7], values[values.size() * 2 / 3]);
    }
    Buffer<std::uint64_t> keys(values);
    Buffer<LocalIndex> order(keys.size());
    sort_keys(keys.view(), order.view());
    std::vector<LocalIndex> expected(values.size());
    std::iota(expected.begin(), expected.end(), 0);
    std::ranges::sort(expected, {}, [&](LocalIndex i) { return std::pair(values[i], i); });
    RC_ASSERT(download(order.view()) == expected);

    Buffer<std::uint64_t> moved(values);
    permute(moved.view(), order.view());
    RC_ASSERT(download(moved.view()) == download(keys.view()));
  }));
}

TEST(Scan, MatchesTheStandardLibrary) {
  EXPECT_TRUE(rc::check([] {
    std::vector<LocalIndex> values = random_values(100);
    values.push_back(0);
    Buffer<LocalIndex> scanned(values);
    RC_ASSERT(exclusive_scan(scanned.view()) == std::reduce(values.begin(), values.end()));
    std::vector<LocalIndex> expected(values.size());
    std::exclusive_scan(values.begin(), values.end(), expected.begin(), 0);
    RC_ASSERT(download(scanned.view()) == expected);
  }));
}

struct KeepEven {
  static constexpr const char* kName = "keep even";
  View<const LocalIndex> values;
  PARALLAX_KERNEL LocalIndex operator()(Index i) const {
    return values[i] % 2 == 0 ? values[i] : kNotChosen;
  }
};

struct KeepEvenCheaply : KeepEven {
  static constexpr bool kCheap = true;
};

TEST(Select, KeepsTheOrder) {
  EXPECT_TRUE(rc::check([] {
    std::vector<LocalIndex> values = random_values(1000);
    const Buffer<LocalIndex> all(values);
    Buffer<LocalIndex> chosen;
    select(all.size(), KeepEven{all.view()}, chosen);
    std::erase_if(values, [](LocalIndex value) { return value % 2 != 0; });
    RC_ASSERT(download(chosen.view()) == values);

    Buffer<LocalIndex> counted;
    select(all.size(), KeepEven{all.view()}, chosen.size(), counted);
    RC_ASSERT(download(counted.view()) == values);

    Buffer<LocalIndex> twice;
    select(all.size(), KeepEvenCheaply{{all.view()}}, twice);
    RC_ASSERT(download(twice.view()) == values);
  }));
}

struct SumAndCountVisits {
  static constexpr const char* kName = "sum and count visits";
  View<LocalIndex> values;
  PARALLAX_KERNEL Sum<std::int64_t> operator()(Index i) const { return {values[i]++}; }
};

TEST(Reduce, VisitsEachItemOnce) {
  EXPECT_TRUE(rc::check([] {
    std::vector<LocalIndex> values = random_values(1 << 30);
    Buffer<LocalIndex> visited(values);
    RC_ASSERT(reduce(visited.size(), SumAndCountVisits{visited.view()}).value ==
              std::accumulate(values.begin(), values.end(), std::int64_t{0}));
    for (LocalIndex& value : values) ++value;
    RC_ASSERT(download(visited.view()) == values);
  }));
}

struct ReadFloats {
  static constexpr const char* kName = "read floats";
  View<const float> values;
  PARALLAX_KERNEL Sum<float> operator()(Index i) const { return {values[i]}; }
};

// Rows of 128, in which each of 32 lanes adds four values, and neighbouring lanes then add in
// pairs.
float sum_as_warps(std::vector<float> values) {
  do {
    values.resize(divide_up(std::ssize(values), 128) * 128);
    std::vector<float> rows;
    for (std::size_t first = 0; first < values.size(); first += 128) {
      std::vector<float> lanes(32);
      for (int i = 0; i < 128; ++i) lanes[i % 32] += values[first + i];
      for (; lanes.size() > 1; lanes.resize(lanes.size() / 2)) {
        for (std::size_t k = 0; k < lanes.size() / 2; ++k)
          lanes[k] = lanes[2 * k] + lanes[2 * k + 1];
      }
      rows.push_back(lanes[0]);
    }
    values = rows;
  } while (values.size() > 1);
  return values[0];
}

TEST(Reduce, HasOneOrderInExactMode) {
  std::mt19937 random(1);
  exact() = true;
  for (const int count : {1, 33, 128, 129, 5000, 128 * 128, 128 * 128 + 1, 40000}) {
    std::vector<float> values(count);
    for (float& value : values) value = std::normal_distribution<float>()(random);
    const Buffer<float> on_device(values);
    EXPECT_EQ(reduce(count, ReadFloats{on_device.view()}).value, sum_as_warps(values)) << count;
  }
  exact() = false;
}

struct AddLarge {
  static constexpr const char* kName = "add to a large result";
  using Large = std::array<std::int64_t, 400>;
  View<std::int64_t> result;
  std::int64_t value;
  PARALLAX_KERNEL void operator()(Index i) const { result[i] += value; }
};

TEST(Pending, StartsFromZeroAndOutlastsLaterValues) {
  std::vector<Pending<AddLarge::Large>> all;
  for (std::int64_t value = 0; value < 70; ++value) {  // Three times the mailbox.
    all.push_back(Pending<AddLarge::Large>::from([&](View<AddLarge::Large> result) {
      launch(400, AddLarge{result.as<std::int64_t>(), value});
    }));
    if (value % 31 != 0) continue;
    ASSERT_THAT(all.back().get(), ::testing::Each(value));
  }
  for (std::int64_t value = 0; value < 70; ++value)
    ASSERT_THAT(all[value].get(), ::testing::Each(value));
}

struct AddToTwoPlanes {
  static constexpr const char* kName = "add to two planes";
  View<const LocalIndex> firsts;
  View<std::uint32_t> cells;

  [[nodiscard]] PARALLAX_KERNEL Planes planes(Index i) const { return {firsts[i], firsts[i] + 2}; }
  template <class Adder>
  PARALLAX_KERNEL void operator()(Index i, const Adder& adder) const {
    for (int step = 0; step < 2; ++step) {
      const int plane = static_cast<int>((firsts[i] + step) % cells.size());
      if (adder.owns(plane)) adder.add(cells[plane], 1);
    }
  }
};

TEST(Scatter, LosesNothing) {
  EXPECT_TRUE(rc::check([] {
    constexpr int kPlanes = 9;
    std::vector<LocalIndex> planes = random_values(kPlanes - 1);
    if (*rc::gen::arbitrary<bool>()) std::ranges::sort(planes);
    std::vector<std::uint32_t> expected(kPlanes);
    Buffer<std::uint32_t> cells(expected);
    const Buffer<LocalIndex> items(planes);
    scatter(items.size(), kPlanes, AddToTwoPlanes{items.view(), cells.view()});
    for (const LocalIndex plane : planes) {
      ++expected[plane];
      ++expected[(plane + 1) % kPlanes];
    }
    RC_ASSERT(download(cells.view()) == expected);
  }));
}

TEST(Buffer, KeepsItsElementsWhenItGrows) {
  Buffer<int> buffer(std::vector{1, 2, 3});
  buffer.resize(100000);
  EXPECT_THAT(download(buffer.view().part(0, 3)), ::testing::ElementsAre(1, 2, 3));
}

TEST(Buffer, NeverSharesMemoryThatCameFromThePool) {
  EXPECT_TRUE(rc::check([] {
    std::vector<Buffer<int>> buffers(6);
    std::mt19937 random(*rc::gen::arbitrary<std::uint32_t>());
    for (int round = 0; round < 30; ++round) {
      const int chosen = static_cast<int>(random() % buffers.size());
      buffers[chosen] = Buffer<int>(1 + random() % (Index{500} << random() % 6));
      fill(buffers[chosen].view(), chosen);
    }
    for (int k = 0; k < std::ssize(buffers); ++k)
      RC_ASSERT(download(buffers[k].view()) == std::vector(buffers[k].size(), k));
  }));
}

TEST(Scratch, NestedLeasesDoNotOverlapAndSettle) {
  const auto use = [] {
    const Scratch<int> outer(1000);
    fill(outer.view(), 1);
    const Scratch<int> inner(30 << 20);
    fill(inner.view().part(0, 1000), 2);
    EXPECT_THAT(download(outer.view()), ::testing::Each(1));
    return counters().device_bytes;
  };
  use();
  EXPECT_EQ(use(), counters().device_bytes);
}

TEST(Scratch, LodgersShareItsMemoryButNeverALeasesBytes) {
  if (!kLodges) GTEST_SKIP() << "only on the host";
  fill(Scratch<int>(1 << 16).view(), 0);
  const Index room = Lease::spare() / Index{sizeof(int)};
  const std::int64_t before = counters().device_bytes;
  Buffer<int> lodger;
  {
    const Lodging lodging;
    lodger.reset(1000);
  }
  EXPECT_EQ(counters().device_bytes, before);
  fill(lodger.view(), 1);
  fill(Scratch<int>(room).view(), 2);
  EXPECT_THAT(download(lodger.view()), ::testing::Each(1));
  lodger = {};
  EXPECT_EQ(Lease::spare(), room * Index{sizeof(int)});
}

TEST(Transfers, AreCountedOnlyWhereThereIsADevice) {
  const Counters before = counters();
  const Buffer<float> buffer(std::vector<float>(100));
  download(buffer.view().part(0, 10));
  EXPECT_EQ(counters().bytes_to_device - before.bytes_to_device, kOffloads ? 400 : 0);
  EXPECT_EQ(counters().bytes_from_device - before.bytes_from_device, kOffloads ? 40 : 0);
}

struct ReciprocalRoots {
  static constexpr const char* kName = "reciprocal roots";
  View<float> values;
  PARALLAX_KERNEL void operator()(Index i) const { values[i] = FastMath::rsqrt(values[i]); }
};

TEST(Halvings, BringANumberToAtMostOne) {
  for (int power = 0; power < 100; ++power) {
    const float whole = std::ldexp(1.0F, power);
    EXPECT_EQ(halvings(std::nextafter(whole, 0.0F)), power);
    EXPECT_EQ(halvings(whole), power);
    EXPECT_EQ(halvings(std::nextafter(whole, kLargestFloat)), power + 1);
  }
  for (const float none : {0.0F, -4.0F, std::nanf("")}) EXPECT_EQ(halvings(none), 0);
  EXPECT_EQ(halvings(HUGE_VALF), 128);
}

TEST(FastMath, ReciprocalRootIsWithinFourUlpAndInexactOnTheVirtualDevice) {
  std::vector<float> inputs(10000);
  for (std::size_t i = 0; i < inputs.size(); ++i)
    inputs[i] = std::pow(1.005F, static_cast<float>(i) - 5000);
  Buffer<float> roots(inputs);
  launch(roots.size(), ReciprocalRoots{roots.view()});
  const std::vector<float> results = download(roots.view());
  int differing = 0;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    EXPECT_NEAR(results[i] * std::sqrt(double{inputs[i]}), 1, 4 * 0x1p-23);
    differing += results[i] != 1 / std::sqrt(inputs[i]) ? 1 : 0;
  }
  if (open_device().kind == "virtual") {
    // Four of the virtual device's five offsets are not zero. The interpreter rounds to odd, which
    // is another float than the nearest half of the time.
    EXPECT_GT(differing, kWarps ? 4500 : 7000);
  }
}

}  // namespace
}  // namespace parallax::exec
