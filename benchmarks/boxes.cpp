#include "benchmarks/boxes.hpp"

#include <cmath>
#include <limits>
#include <utility>

#include "base/errors.hpp"
#include "engine/exec/mesh_layout.hpp"
#include "engine/ic/generate.hpp"
#include "engine/io/transfer.hpp"

namespace parallax::benchmarks {

namespace {

io::ParticleSet tiled(const io::ParticleSet& tile, int copies) {
  const io::ParticleArrays& own = tile.particles;
  io::ParticleSet whole{tile.header, {}, {}};
  for (double& side : whole.header.box) side *= copies;
  io::ParticleArrays& all = whole.particles;
  for (int copy = 0; copy < copies * copies * copies; ++copy) {
    const Vec3d corner = exec::unflatten(copy, copies, copies).as<double>() * tile.header.box[0];
    for (std::size_t i = 0; i < own.size(); ++i) {
      const auto& [x, y, z] = own.coordinates[i];
      all.coordinates.push_back({x + corner.x, y + corner.y, z + corner.z});
      all.velocities.push_back(own.velocities[i]);
      all.masses.push_back(own.masses[i]);
      all.types.push_back(own.types[i]);
      all.ids.push_back(all.ids.size() + 1);
    }
  }
  return whole;
}

}  // namespace

const io::ParticleSet& Boxes::early() {
  if (early_) return *early_;
  if (!options_.early.empty()) return early_.emplace(io::read_snapshot(options_.early));
  ic::Recipe recipe;
  recipe.particles_per_side = options_.particles_per_side;
  recipe.box = 50000.0 / 64 * options_.particles_per_side;
  recipe.redshift = 63;
  recipe.cosmology = {0.308, 0.0482, 0.678};
  recipe.spectrum = {.file = {}, .redshift = {}, .sigma8 = 0.9, .n_s = 1};
  return early_.emplace(ic::generate(recipe));
}

const io::ParticleSet& Boxes::clustered() {
  if (clustered_) return *clustered_;
  if (!options_.clustered.empty()) return clustered_.emplace(io::read_snapshot(options_.clustered));
  if (options_.copies_of > 0 && options_.early.empty()) {
    Options small = options_;
    small.particles_per_side = std::exchange(small.copies_of, 0);
    return clustered_.emplace(
        tiled(Boxes(small).clustered(), options_.particles_per_side / options_.copies_of));
  }
  RunConfig config = config_for(early());
  config.time.end = 1;
  io::ParticleSet ic = early();
  const run::Problem problem = run::resolve(config, ic);
  const io::SnapshotHeader header{1, *problem.config.box, config.cosmology, kEngineUnits, false};
  LastSnapshot last;
  Timers timers;
  run::Simulation simulation(problem, std::move(ic.particles), last, timers);
  while (!simulation.finished()) simulation.step();
  return clustered_.emplace(io::ParticleSet{header, std::move(last.particles), {}});
}

RunConfig Boxes::config_for(const io::ParticleSet& box) const {
  if (!box.header.cosmology) throw InputError("a benchmark's snapshot must state its cosmology");
  RunConfig config;
  config.cosmology = box.header.cosmology;
  const double kpc_per_unit = box.header.units.value_or(kEngineUnits).length_cm / kKiloparsecCm;
  config.gravity.softening = {options_.softening / kpc_per_unit};
  config.gravity.tolerance = default_tolerance(config.gravity.method);
  config.output.energy_every = std::numeric_limits<int>::max();
  return config;
}

RunConfig Boxes::full_steps(const io::ParticleSet& box) const {
  RunConfig config = config_for(box);
  config.time.max_step = 1e-4;
  config.time.end = box.header.time * std::exp(10.0);
  return config;
}

void LastSnapshot::snapshot(const Particles& all, const Particles& /*distant*/,
                            const domain::Domains& /*domains*/, double /*time*/, double a) {
  particles = run::download_particles(all, 0, all.size(), a, false);
}

}  // namespace parallax::benchmarks
