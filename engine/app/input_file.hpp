#pragma once

#include "base/errors.hpp"
#include "base/io/snapshot_writer.hpp"
#include "engine/app/run_config.hpp"

namespace parallax::run {

/// The back end's check that a run fits in memory. It is called before any particle is read.
using RequireMemory = void (*)(const RunConfig&, const io::TypeCounts&);

/// The particles of a run's IC. Throws InputError if the file contradicts the configuration or
/// lacks a pinned hash, and logs a warning for all that the run leaves out or overrides.
io::ParticleSet read_ic(const RunConfig& config, RequireMemory require_memory);

/// Warns of the types that the engine has no place for. All ranks must call it.
void note_unusable_types(const snapshot::Snapshot& snapshot);

/// The header's particle counts for the types that the engine can use. All ranks must call it.
io::TypeCounts usable_totals(const snapshot::Snapshot& snapshot);

/// Calls `action`, and puts the snapshot's name before any InputError.
template <class Action>
void naming_input(const std::string& name, const Action& action) {
  try {
    action();
  } catch (const InputError& error) {
    throw InputError("{}: {}", name, error.what());
  }
}

}  // namespace parallax::run
