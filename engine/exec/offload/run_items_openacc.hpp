#pragma once

#include "engine/exec/kernel.hpp"

namespace parallax::exec {

template <class K>
void run_items(Index count, K kernel) {
#pragma acc parallel loop gang vector copyin(kernel)
  for (Index i = 0; i < count; ++i) kernel(i);
}

}  // namespace parallax::exec
