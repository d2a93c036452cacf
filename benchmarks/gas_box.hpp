#pragma once

#include "base/io/particle_arrays.hpp"
#include "engine/app/run_config.hpp"

namespace parallax::benchmarks {

/// A jittered lattice of gas in a unit box.
io::ParticleSet gas_box(int side);

/// Settings for steps in which all the gas of `gas_box` is active, and hardly moves.
RunConfig gas_steps(KernelShape kernel, bool mhd);

}  // namespace parallax::benchmarks
