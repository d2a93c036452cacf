#pragma once

#include "engine/core/run_config.hpp"
#include "engine/exec/device.hpp"

namespace parallax::run {

/// How a refusal of exact mode starts. The suites look for it.
inline constexpr const char* kNoExactMode = "run.exact cannot hold on";

/// Runs a configuration from its IC or its last checkpoint, and fills its output folder. Throws
/// RunError if it stops before the end.
void run_simulation(const RunConfig& config, bool restart, const exec::DeviceInfo& device);

}  // namespace parallax::run
