#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_select.cuh>

#include "engine/exec/offload/cub_calls.hpp"

namespace parallax::exec::cub_calls {

struct NotNegative {
  __device__ bool operator()(std::int32_t value) const { return value >= 0; }
};

cudaError_t sort_pairs(void* work, std::size_t& bytes, const std::uint64_t* keys,
                       std::uint64_t* sorted_keys, const std::int32_t* values,
                       std::int32_t* sorted_values, int count) {
  return cub::DeviceRadixSort::SortPairs(work, bytes, keys, sorted_keys, values, sorted_values,
                                         count);
}

cudaError_t exclusive_sum(void* work, std::size_t& bytes, const std::int32_t* values,
                          std::int32_t* sums, int count) {
  return cub::DeviceScan::ExclusiveSum(work, bytes, values, sums, count);
}

cudaError_t drop_negative(void* work, std::size_t& bytes, std::int32_t* values, std::int32_t* kept,
                          int count) {
  return cub::DeviceSelect::If(work, bytes, values, kept, count, NotNegative{});
}

}  // namespace parallax::exec::cub_calls
