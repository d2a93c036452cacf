#pragma once

#include <cstdint>

#include "engine/exec/math.hpp"

// What the lanes of a warp do together. It is written in PTX, which serves nvcc and Clang alike.
// Every lane in `lanes` must make the same call. The host compiles these too, but never runs them.
#if defined(__CUDA_ARCH__)
#define PARALLAX_PTX(...) asm volatile(__VA_ARGS__)
#else
#define PARALLAX_PTX(...) __builtin_trap()
#endif

/// Tells ci/simulate under which name to count the instructions that follow. It is only a comment.
#define PARALLAX_PHASE(name) PARALLAX_PTX("// phase " name)

namespace parallax::exec::warp {

inline constexpr std::uint32_t kAllLanes = ~0U;

PARALLAX_KERNEL int lane() {
  int number = 0;
#if defined(__CUDA_ARCH__)
  asm("mov.u32 %0, %%laneid;" : "=r"(number));
#endif
  return number;
}

/// A bit for each lane below this one.
PARALLAX_KERNEL std::uint32_t lanes_below() {
  std::uint32_t lanes = 0;
#if defined(__CUDA_ARCH__)
  asm("mov.u32 %0, %%lanemask_lt;" : "=r"(lanes));
#endif
  return lanes;
}

/// How many of `lanes` lie below this one.
PARALLAX_KERNEL int count_below(std::uint32_t lanes) { return count_bits(lanes & lanes_below()); }

/// Clears the highest bit that is set, and returns its number.
PARALLAX_KERNEL std::uint32_t take_highest_bit([[maybe_unused]] std::uint32_t& bits) {
  std::uint32_t highest = 0;
#if defined(__CUDA_ARCH__)
  asm("{ .reg .b32 bit;\nbfind.u32 %0, %1;\nshl.b32 bit, 1, %0;\nxor.b32 %1, %1, bit; }"
      : "=r"(highest), "+r"(bits));
#endif
  return highest;
}

/// Shifts `bits` up by one, and brings in the sign of `value`.
PARALLAX_KERNEL std::uint32_t shift_in_sign(std::uint32_t bits, [[maybe_unused]] float value) {
#if defined(__CUDA_ARCH__)
  asm("shf.l.wrap.b32 %0, %1, %2, 1;" : "=r"(bits) : "f"(value), "r"(bits));
#endif
  return bits;
}

/// A bit for each lane whose `vote` is true.
PARALLAX_KERNEL std::uint32_t ballot([[maybe_unused]] bool vote,
                                     [[maybe_unused]] std::uint32_t lanes = kAllLanes) {
#if !defined(__CUDA_ARCH__)
  __builtin_trap();
#elif defined(__CUDACC__)
  return __ballot_sync(lanes, vote);
#else
  return __nvvm_vote_ballot_sync(lanes, vote);
#endif
}

/// Makes the lanes' writes to memory visible to each other.
PARALLAX_KERNEL void sync() { PARALLAX_PTX("bar.warp.sync 0xffffffff;" : : : "memory"); }

/// Likewise for all threads of the block.
PARALLAX_KERNEL void sync_block() { PARALLAX_PTX("bar.sync 0;" : : : "memory"); }

/// Likewise where the block's warps come to it from different places in the code.
PARALLAX_KERNEL void sync_warps() { PARALLAX_PTX("barrier.sync 0;" : : : "memory"); }

/// The `value` of lane `from`.
template <class T>
PARALLAX_KERNEL T shuffle(const T& value, [[maybe_unused]] int from) {
  struct Words {
    std::uint32_t of[(sizeof(T) + 3) / 4];
  } words{};
  __builtin_memcpy(&words, &value, sizeof(T));
#if defined(__CUDA_ARCH__)
#pragma unroll
  for (std::uint32_t& word : words.of)
    asm volatile("shfl.sync.idx.b32 %0, %0, %1, 31, 0xffffffff;" : "+r"(word) : "r"(from));
#endif
  T result = value;
  __builtin_memcpy(&result, &words, sizeof(T));
  return result;
}

/// Merges the values of all lanes as `exec::fold` does. Only lane 0 gets the whole.
template <class T>
PARALLAX_KERNEL T fold(T value) {
  PARALLAX_UNROLL
  for (int stride = 1; stride < kWarpSize; stride *= 2)
    value.merge(shuffle(value, lane() + stride));
  return value;
}

// One instruction from sm_80 on.
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 800
#define PARALLAX_REDUX(operation, value, combined)        \
  for (int stride = 1; stride < kWarpSize; stride *= 2) { \
    const auto other = shuffle(value, lane() ^ stride);   \
    (value) = (combined);                                 \
  }
#else
#define PARALLAX_REDUX(operation, value, combined) \
  PARALLAX_PTX("redux.sync." operation " %0, %0, 0xffffffff;" : "+r"(value))
#endif

/// These three give every lane the result.
PARALLAX_KERNEL std::uint32_t bitwise_or(std::uint32_t value) {
  PARALLAX_REDUX("or.b32", value, value | other);
  return value;
}
PARALLAX_KERNEL std::int32_t min(std::int32_t value) {
  PARALLAX_REDUX("min.s32", value, value < other ? value : other);
  return value;
}
PARALLAX_KERNEL std::int32_t max(std::int32_t value) {
  PARALLAX_REDUX("max.s32", value, value > other ? value : other);
  return value;
}
#undef PARALLAX_REDUX

/// Turns a float's bits into an integer of the same order, and back.
PARALLAX_KERNEL std::int32_t ordered(std::int32_t bits) { return bits ^ (bits >> 31 & 0x7FFFFFFF); }

PARALLAX_KERNEL float min(float value) {
  return __builtin_bit_cast(float, ordered(min(ordered(__builtin_bit_cast(std::int32_t, value)))));
}
PARALLAX_KERNEL float max(float value) {
  return __builtin_bit_cast(float, ordered(max(ordered(__builtin_bit_cast(std::int32_t, value)))));
}

/// The sum of the values of this lane and those below it.
PARALLAX_KERNEL std::int32_t inclusive_sum(std::int32_t value) {
  PARALLAX_UNROLL
  for (int stride = 1; stride < kWarpSize; stride *= 2) {
    PARALLAX_PTX(
        "{ .reg .pred inside; .reg .s32 below;\n"
        "shfl.sync.up.b32 below|inside, %0, %1, 0, 0xffffffff;\n"
        "@inside add.s32 %0, %0, below; }" : "+r"(value) : "r"(stride));
  }
  return value;
}

}  // namespace parallax::exec::warp
