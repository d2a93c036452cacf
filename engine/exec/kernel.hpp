#pragma once

#include <cstdint>

/// Marks code that a kernel calls. GCC's OpenACC can offload only what is inlined.
#if defined(__CUDACC__)
#define PARALLAX_KERNEL __host__ __device__ __forceinline__
#else
#define PARALLAX_KERNEL inline __attribute__((always_inline))
#endif

/// On an NVIDIA GPU, threads work together as warps and blocks; exec/warp has those forms. All
/// other back ends have the plain forms, whose items know nothing of each other.
#if defined(PARALLAX_BACKEND_CUDA) || defined(PARALLAX_NVIDIA)
#define PARALLAX_WARPS
#endif

/// Marks a loop inside a kernel whose iterations are independent, for a CPU to vectorise.
#if defined(PARALLAX_BACKEND_HOST)
#define PARALLAX_LANES _Pragma("omp simd")
#else
#define PARALLAX_LANES
#endif

/// Unrolls a loop of constant length, so that small arrays stay in registers.
#if defined(__CUDA_ARCH__)
#define PARALLAX_UNROLL _Pragma("unroll")
#elif defined(__CUDACC__) || defined(__NVCOMPILER)
#define PARALLAX_UNROLL
#else
#define PARALLAX_UNROLL _Pragma("GCC unroll 8")
#endif

/// Keeps a GPU's compiler from unrolling a loop that each thread passes only a few times.
#if defined(__CUDA_ARCH__)
#define PARALLAX_ROLLED _Pragma("unroll 1")
#else
#define PARALLAX_ROLLED
#endif

namespace parallax {

using Index = std::int64_t;

/// Counts the particles or nodes of one process, in arrays where the width matters.
using LocalIndex = std::int32_t;

#if defined(__CUDACC__)
/// Inside a template, nvcc takes `(a - b).as<T>()` for a comparison unless some `as` is in scope.
template <class T>
void as();
#endif

namespace exec {

/// How many neighbouring elements a kernel handles at once, and the length of `View::window`.
inline constexpr int kLanes = 8;

#if defined(PARALLAX_BACKEND_HOST)
inline constexpr bool kOffloads = false;
#else
inline constexpr bool kOffloads = true;
#endif

#if defined(PARALLAX_WARPS)
inline constexpr bool kWarps = true;
#else
inline constexpr bool kWarps = false;
#endif

inline constexpr int kWarpSize = 32;

/// With no more registers a thread, a multiprocessor holds 20 warps. It is the limit of block
/// kernels, unless they state another `kRegisters`, and any other kernel may state it.
inline constexpr int kMostRegisters = 96;

PARALLAX_KERNEL constexpr Index divide_up(Index count, Index divisor) {
  return (count + divisor - 1) / divisor;
}

}  // namespace exec
}  // namespace parallax
