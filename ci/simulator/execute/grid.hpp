#pragma once

#include <random>
#include <vector>

#include "execute/warp.hpp"

namespace simulator {

/// Runs all blocks of a launch, a few at a time, in an order that `random` decides. Counting the
/// sectors takes a tenth of the time, so it is optional.
KernelCounts run_grid(const Kernel& kernel, const Shape& shape, std::vector<u8> parameters,
                      const Memory& memory, std::minstd_rand& random, bool counts_sectors);

}  // namespace simulator
