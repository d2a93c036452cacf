#pragma once

#include "base/io/particle_arrays.hpp"
#include "suites/harness/runner/outside/code_file.hpp"

namespace parallax::suites::outside {

/// Writes BASE.hdf5, or BASE in a binary format, and returns which. The units stay as they are.
std::filesystem::path write_ic(const std::filesystem::path& base, IcFormat format,
                               const io::ParticleSet& ic);

}  // namespace parallax::suites::outside
