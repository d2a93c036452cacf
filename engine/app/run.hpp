#pragma once

#include "base/io/run_folder.hpp"
#include "engine/app/run_config.hpp"
#include "engine/exec/device.hpp"

namespace parallax::run {

/// Runs a configuration from its IC or its last checkpoint, and fills its output folder. Throws
/// RunError if it stops before the end.
void run_simulation(const RunConfig& config, bool restart, const exec::DeviceInfo& device);

}  // namespace parallax::run
