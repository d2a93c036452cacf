#include <algorithm>

#include "engine/exec/offload/cub_calls.hpp"
#include "engine/exec/offload/nvidia.hpp"
#include "engine/exec/scan.hpp"
#include "engine/exec/sort.hpp"

// On an NVIDIA GPU, these take the place of sort.cpp and scan.cpp, with the same results.
namespace parallax::exec {
namespace {

template <class Call, class... Arguments>
void call_cub(const char* what, Call call, Arguments... arguments) {
  std::size_t bytes = 0;
  nvidia::check(call(nullptr, bytes, arguments...), what);
  const Scratch<std::byte> work(std::max<Index>(1, static_cast<Index>(bytes)));
  ++counters().launches;
  nvidia::check(call(work.view().device_address(), bytes, arguments...), what);
  nvidia::queued(what);
}

struct NumberKeys {
  static constexpr const char* kName = "number keys";
  View<const std::uint64_t> keys;
  View<std::uint64_t> copies;
  View<LocalIndex> numbers;

  PARALLAX_KERNEL void operator()(Index i) const {
    copies[i] = keys[i];
    numbers[i] = static_cast<LocalIndex>(i);
  }
};

}  // namespace

void sort_keys(View<std::uint64_t> keys, View<LocalIndex> order) {
  if (keys.size() == 0) return;
  const Scratch<std::uint64_t> copies(keys.size());
  const Scratch<LocalIndex> numbers(keys.size());
  launch(keys.size(), NumberKeys{keys, copies.view(), numbers.view()});
  call_cub("sort", cub_calls::sort_pairs, copies.view().device_address(), keys.device_address(),
           numbers.view().device_address(), order.device_address(), static_cast<int>(keys.size()));
}

void start_scan(View<LocalIndex> values) {
  call_cub("scan", cub_calls::exclusive_sum, values.device_address(), values.device_address(),
           static_cast<int>(values.size()));
}

LocalIndex exclusive_scan(View<LocalIndex> values) {
  if (values.size() == 0) return 0;
  start_scan(values);
  return download(values.part(values.size() - 1, 1))[0];
}

void compact_in_place(View<LocalIndex> values, View<LocalIndex> count) {
  if (values.size() == 0) return fill(count, 0);
  call_cub("select", cub_calls::drop_negative, values.device_address(), count.device_address(),
           static_cast<int>(values.size()));
}

void compact(View<LocalIndex> values, Buffer<LocalIndex>& chosen) {
  if (values.size() == 0) return chosen.reset(0);
  const auto count =
      Pending<LocalIndex>::from([&](View<LocalIndex> found) { compact_in_place(values, found); });
  keep_first(values, count.get(), chosen);
}

}  // namespace parallax::exec
