#pragma once

#include "engine/app/run_config.hpp"
#include "engine/io/census.hpp"

namespace parallax::run {

/// Gives the IC's gas, which is in the engine's units, the energy and field that the configuration
/// supplies. Throws InputError for gas that cannot be run.
void resolve_gas(const RunConfig& config, const io::Census& census, io::ParticleArrays& particles);

}  // namespace parallax::run
