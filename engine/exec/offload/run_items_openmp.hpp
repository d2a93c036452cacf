#pragma once

#include "engine/exec/kernel.hpp"

#if defined(PARALLAX_CHECKING)
#include "engine/exec/offload/guarded_memory.hpp"
#endif

namespace parallax::exec {

template <class K>
void run_items(Index count, K kernel) {
#if defined(PARALLAX_CHECKING)
  guarded::reject_host_pointers(kernel);
  const guarded::Access access;
#endif
  // Left to itself, the runtime starts smaller teams for a short loop than it was compiled for.
#if defined(PARALLAX_VIRTUAL_DEVICE)
#pragma omp target teams distribute parallel for firstprivate(kernel)
#else
#pragma omp target teams distribute parallel for firstprivate(kernel) thread_limit(256)
#endif
  for (Index i = 0; i < count; ++i) kernel(i);
}

}  // namespace parallax::exec
