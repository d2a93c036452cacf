#pragma once

#include "base/io/snapshot_writer.hpp"
#include "engine/app/problem.hpp"

namespace parallax::run {

/// Reads the tables, and adds the models' keys to those that a restart must not change. A file
/// counts by its content.
void load_subgrid_tables(Problem& problem);

/// Throws InputError if the IC does not suit the subgrid physics that is asked for.
void check_subgrid_input(const RunConfig& config, const io::Census& census,
                         const io::ParticleArrays& particles);

/// Gives stars and black holes that the run may make the gas's softening, unless they have their
/// own. Returns the counts with those types in them.
io::TypeCounts allow_for_new_types(RunConfig& config, io::TypeCounts counts);

}  // namespace parallax::run
