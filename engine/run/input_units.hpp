#pragma once

#include "engine/core/run_config.hpp"
#include "engine/io/snapshot.hpp"

namespace parallax::run {

/// Converts the IC and the configuration's lengths and times to the engine's units, and sets
/// `config.length_unit` to those. Returns the input's unit of time.
double convert_to_engine_units(RunConfig& config, io::Snapshot& ic);

/// Throws InputError if the particles in a periodic box do not add up to omega_m.
void check_mean_density(const RunConfig& config, const io::ParticleArrays& particles);

}  // namespace parallax::run
