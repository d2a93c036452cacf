#pragma once

#include "base/io/particle_arrays.hpp"
#include "engine/particles/particles.hpp"
#include "engine/physics/subgrid/config.hpp"

namespace parallax::run {

/// Gives the particles of an IC their subgrid states, from `fields` as far as it has them.
void upload_baryons(const io::BaryonArrays& fields, double start, const subgrid::Parameters& config,
                    Particles& particles);

/// Those that a run's snapshots have.
std::vector<io::BaryonKey> baryon_fields_of(const SubgridConfig& config);

/// Adds them to what `download_particles` gave.
void download_baryons(const Particles& particles, Index first, const subgrid::Parameters& config,
                      io::ParticleArrays& arrays);

}  // namespace parallax::run
