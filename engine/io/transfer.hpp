#pragma once

#include "base/io/snapshot_writer.hpp"
#include "engine/particles/particles.hpp"

namespace parallax::run {

/// On this rank.
io::TypeCounts count_types(const Particles& particles);

/// Moves an IC at scale factor `a` to the device, and empties the common arrays one by one. The
/// columns of forces stay empty, and the other datasets are left for `upload_records`.
Particles upload_particles(io::ParticleArrays& arrays, const Frame& frame, double a);

/// Starts the records of an IC's particles, which are on the device, from its datasets.
void upload_records(const io::ParticleArrays& arrays, double time, double a, Particles& particles);

/// Some particles as a snapshot stores them. They must have been drifted and be in step.
io::ParticleArrays download_particles(const Particles& particles, Index first, Index count,
                                      double a, bool with_accelerations);

/// What the snapshots of a run with these fields have.
io::Contents snapshot_contents(const Fields& fields);

/// Writes the datasets of all particles, which must have been drifted and be in step.
void append_particles(const Particles& particles, double a, io::SnapshotWriter& writer);

}  // namespace parallax::run
