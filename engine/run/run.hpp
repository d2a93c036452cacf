#pragma once

#include "engine/core/run_config.hpp"
#include "engine/exec/device.hpp"

namespace parallax::run {

/// Runs a configuration from its IC to its end, and fills its output folder.
void run_simulation(const RunConfig& config, const exec::DeviceInfo& device);

}  // namespace parallax::run
