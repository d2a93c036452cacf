#pragma once

#include "engine/app/run_config.hpp"
#include "engine/io/census.hpp"

namespace parallax::run {

/// The units of a configuration as it was given, in the engine's.
struct InputUnits {
  double length = 1;
  double time = 1;
};

/// Converts the IC and the configuration's lengths and times to the engine's units, and sets
/// `config.length_unit` to those.
InputUnits convert_to_engine_units(RunConfig& config, io::ParticleSet& ic);

/// A run needs all matter; a snapshot may hold some types, or a region.
enum class Coverage : std::uint8_t { kAllMatter, kAnyPart };

/// Throws InputError if the particles in a periodic box contradict omega_m.
void check_mean_density(const RunConfig& config, const io::Census& census, Coverage coverage);

}  // namespace parallax::run
