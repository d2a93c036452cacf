#pragma once

#include <cstdint>
#include <filesystem>

#include "base/io/particle_arrays.hpp"

namespace parallax::suites {

/// Reads a snapshot with its particles in the order of their IDs.
io::ParticleSet read_in_id_order(const std::filesystem::path& path);

/// The same for a snapshot of the engine, with the densities and supports of its gas.
io::ParticleSet read_with_gas(const std::filesystem::path& path);

/// The number of particles of which any stored bit differs. NaN if there are none to compare.
double count_differing(const io::ParticleArrays& a, const io::ParticleArrays& b);

/// Moves each coordinate at random by at most 2^-24 of the box, the most by which a file in single
/// precision rounds it. Without a box, the particles' extent about the origin takes its place.
void perturb_at_rounding_level(io::ParticleSet& snapshot, std::uint64_t seed);

}  // namespace parallax::suites
