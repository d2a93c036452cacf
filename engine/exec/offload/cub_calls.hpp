#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <cstdint>

// CUB, which only nvcc compiles. As there, a call without `work` only sets `bytes` to what it
// needs.
namespace parallax::exec::cub_calls {

cudaError_t sort_pairs(void* work, std::size_t& bytes, const std::uint64_t* keys,
                       std::uint64_t* sorted_keys, const std::int32_t* values,
                       std::int32_t* sorted_values, int count);

cudaError_t exclusive_sum(void* work, std::size_t& bytes, const std::int32_t* values,
                          std::int32_t* sums, int count);

/// In place.
cudaError_t drop_negative(void* work, std::size_t& bytes, std::int32_t* values, std::int32_t* kept,
                          int count);

}  // namespace parallax::exec::cub_calls
