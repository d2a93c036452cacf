#pragma once

#include "engine/exec/kernel.hpp"

namespace parallax::exec {

// As bytes, because GCC 12 refuses to map a class that has static members.
template <class K>
void run_items(Index count, const K& kernel) {
  struct alignas(K) Bytes {
    unsigned char values[sizeof(K)];
  } bytes;
  __builtin_memcpy(&bytes, &kernel, sizeof bytes);
#pragma acc parallel loop gang vector copyin(bytes)
  for (Index i = 0; i < count; ++i) __builtin_bit_cast(K, bytes)(i);
}

}  // namespace parallax::exec
