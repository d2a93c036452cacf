#pragma once

#include "suites/harness/runner/launch/site.hpp"
#include "suites/harness/runner/runner.hpp"

namespace parallax::suites {

/// Tries each part that a suite needs, and prints what it found and how to mend it. Returns whether
/// nothing that is needed is broken. `runner` has an empty folder that all nodes can see.
bool examine_machine(const Site& site, const Runner& runner, bool require_gpu);

/// Throws RunError unless the GPU build runs on a real GPU.
void require_real_gpu(const Runner& runner);

}  // namespace parallax::suites
