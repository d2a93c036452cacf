#pragma once

#include <filesystem>
#include <vector>

#include "engine/core/frame.hpp"
#include "engine/core/run_config.hpp"
#include "engine/io/snapshot_writer.hpp"

namespace parallax::run {

/// A configuration and its particles, checked against each other.
struct Problem {
  /// With every default filled in, a softening for each type, and lengths in the engine's unit.
  RunConfig config;
  io::ParticleArrays particles;  ///< In the engine's units; velocities as a file stores them.
  io::TypeCounts counts;
  Frame frame;
  Vec3d centre;      ///< Of mass, about which an open system expands.
  double time_unit;  ///< Of the configuration as given.
  std::vector<std::filesystem::path> inputs;

  [[nodiscard]] bool code_units() const { return config.length_unit == LengthUnit::kCode; }
};

/// Throws InputError for whatever would stop or spoil the run.
Problem resolve(RunConfig config, io::Snapshot ic);

/// The part of `resolve` that a restart repeats: checks the output times, and adds the end to them.
void resolve_outputs(RunConfig& config);

}  // namespace parallax::run
