#pragma once

#include "suites/launch/engines.hpp"
#include "suites/launch/site.hpp"

namespace parallax::suites {

/// Tries each part that a suite needs, and prints what it found and how to mend it. Returns whether
/// nothing that is needed is broken. `engines` has an empty folder that all nodes can see.
bool examine_machine(const Site& site, const Engines& engines, bool require_gpu);

/// Throws RunError unless the GPU build runs on a real GPU.
void require_real_gpu(const Engines& engines);

}  // namespace parallax::suites
