#pragma once

#include "base/io/snapshot_writer.hpp"
#include "engine/particles/particles.hpp"
#include "engine/physics/sph/gas_units.hpp"

namespace parallax::run {

/// On this rank.
io::TypeCounts count_types(const Particles& particles);

/// Moves an IC at scale factor `a` to the device, and empties `arrays` field by field. The fields
/// of forces stay empty, and those of gas are left for `upload_gas`.
Particles upload_particles(io::ParticleArrays& arrays, const Frame& frame, double a);

/// Moves the energies, and for MHD the fields, of an IC to the device, where its particles are.
void upload_gas(io::ParticleArrays& arrays, const GasUnits& units, bool mhd, Particles& particles);

/// For an IC that gave P / rho^gamma in the place of energies, once the densities are known.
void turn_entropies_into_energies(Particles& particles, double gamma, double a);

/// Some particles as a snapshot stores them. They must have been drifted and be in step.
io::ParticleArrays download_particles(const Particles& particles, Index first, Index count,
                                      double a, bool with_accelerations);

/// Adds the gas fields to what `download_particles` gave.
void download_gas(const Particles& particles, Index first, const GasUnits& units,
                  bool with_divergences, io::ParticleArrays& arrays);

}  // namespace parallax::run
