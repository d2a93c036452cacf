#include "benchmarks/gas_box.hpp"

#include <limits>
#include <random>

namespace parallax::benchmarks {

io::ParticleSet gas_box(int side) {
  std::mt19937 random(1);
  std::uniform_real_distribution<double> within_cell(0.4, 0.6);
  const auto place = [&](std::size_t cell) {
    return (static_cast<double>(cell % side) + within_cell(random)) / side;
  };
  const std::size_t count = std::size_t{1} * side * side * side;
  io::ParticleSet box;
  box.header.box = {1, 1, 1};
  io::ParticleArrays& gas = box.particles;
  for (std::size_t i = 0; i < count; ++i) {
    gas.coordinates.push_back({place(i), place(i / side), place(i / side / side)});
    gas.ids.push_back(i + 1);
  }
  gas.velocities.resize(count);
  gas.masses.resize(count, 1 / static_cast<float>(count));
  gas.types.resize(count);
  gas.gas_energies.resize(count, 1);
  return box;
}

RunConfig gas_steps(KernelShape kernel, bool mhd) {
  RunConfig config;
  config.length_unit = LengthUnit::kCode;
  config.gravity.method = GravityMethod::kNone;
  config.hydro.kernel = kernel;
  config.hydro.neighbours = config.hydro.facts().neighbours;
  config.hydro.mhd = mhd;
  if (mhd) config.hydro.initial_field = {0.3, 0.2, 0.1};
  config.time.max_step = 1e-4;
  config.time.end = 1;
  config.output.energy_every = std::numeric_limits<int>::max();
  return config;
}

}  // namespace parallax::benchmarks
