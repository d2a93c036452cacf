#pragma once

#include "engine/exec/warp/intrinsics.hpp"

// A block kernel is a named aggregate, as any kernel is, with:
//   int kThreads, a multiple of 32
//   the type Shared, if its threads share memory, which is uninitialised
//   operator()(Index block, int thread[, Shared&])
namespace parallax::exec {

inline constexpr int kBlockThreads = 128;

/// How many blocks must fit on a multiprocessor, which is how a compiler is told of that limit.
/// Each quarter of a multiprocessor has registers of its own, for whole warps.
template <class K>
constexpr int least_blocks_of() {
  constexpr int kQuarterRegisters = 16384;
  int registers = kMostRegisters;
  if constexpr (requires { K::kRegisters; }) registers = K::kRegisters;
  return 4 * (kQuarterRegisters / (registers * kWarpSize)) * kWarpSize / K::kThreads;
}

template <class K>
struct SharedBytes {};

template <class K>
  requires requires { typename K::Shared; }
struct SharedBytes<K> {
  alignas(typename K::Shared) unsigned char bytes[sizeof(typename K::Shared)];
};

template <class K>
PARALLAX_KERNEL void call_block(const K& kernel, Index block, int thread, SharedBytes<K>& shared) {
  if constexpr (requires { typename K::Shared; }) {
    kernel(block, thread, reinterpret_cast<typename K::Shared&>(shared));
  } else {
    kernel(block, thread);
  }
}

}  // namespace parallax::exec
