#pragma once

#include <filesystem>
#include <memory>
#include <vector>

#include "engine/app/input_units.hpp"
#include "engine/app/run_config.hpp"
#include "engine/particles/frame.hpp"
#include "engine/physics/subgrid/tables.hpp"

namespace parallax::run {

/// A configuration that has been checked against its particles.
struct Problem {
  /// With every default filled in, a softening for each type, and lengths in the engine's unit.
  RunConfig config;
  io::Census census;  ///< Of the IC.
  Frame frame;
  InputUnits given_units;
  std::vector<std::filesystem::path> inputs;
  std::shared_ptr<const subgrid::Tables> tables{};  ///< With subgrid physics.
  std::optional<double> unit_h{};  ///< Without expansion, the h in the units, if the IC stated one.

  [[nodiscard]] bool code_units() const { return config.length_unit == LengthUnit::kCode; }
  [[nodiscard]] bool has_gas() const { return census.counts[0] > 0; }
};

/// Converts `ic` to the engine's units. Throws InputError for whatever would stop or spoil the run.
Problem resolve(RunConfig config, io::ParticleSet& ic);

/// The part of `resolve` that an analysis needs too. It fills in `config.box`.
Frame resolve_frame(RunConfig& config, const io::SnapshotHeader& header, const io::Census& census);

/// The part of `resolve` that a restart repeats: checks the output times, and adds the end to them.
void resolve_outputs(RunConfig& config);

}  // namespace parallax::run
