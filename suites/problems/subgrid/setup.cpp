#include "suites/problems/subgrid/setup.hpp"

#include <cmath>

#include "base/errors.hpp"
#include "suites/problems/gas/gas.hpp"

namespace parallax::suites::subgrid {

void add_particle(io::ParticleSet& ic, int type, const std::array<double, 3>& at, double mass,
                  double energy) {
  io::ParticleArrays& particles = ic.particles;
  particles.coordinates.push_back(at);
  particles.velocities.emplace_back();
  particles.masses.push_back(static_cast<float>(mass));
  particles.ids.push_back(particles.size() + 1);
  particles.types.push_back(static_cast<std::uint8_t>(type));
  if (type == kGasType) particles.gas_energies.push_back(static_cast<float>(energy));
}

io::ParticleSet uniform_gas(const std::array<int, 3>& cells, double spacing, double density,
                            double energy) {
  io::ParticleSet ic;
  ic.header.box = {cells[0] * spacing, cells[1] * spacing, cells[2] * spacing};
  for (const gas::Triple& site : gas::cubic_lattice(cells, spacing))
    add_particle(ic, kGasType, site, density * std::pow(spacing, 3), energy);
  return ic;
}

io::ParticleSet frozen_cloud(int particles, double densest, double thinnest) {
  constexpr double kInnerRadius = 1e7;
  constexpr double kPlastic = 1.324717957244746;  // Its inverse powers cover a square evenly.
  const double folds = std::log(densest / thinnest) / 3;
  const double mass = densest / kHydrogenPerDensity * 4 * std::numbers::pi *
                      std::pow(kInnerRadius, 3) * folds / particles;
  io::ParticleSet ic;
  for (int i = 0; i < particles; ++i) {
    const double radius = kInnerRadius * std::exp(folds * i / particles);
    const double z = 2 * std::fmod(0.5 + i / kPlastic, 1) - 1;
    const double angle = 2 * std::numbers::pi * i / (kPlastic * kPlastic);
    const double across = radius * std::sqrt(1 - z * z);
    add_particle(ic, kGasType, {across * std::cos(angle), across * std::sin(angle), radius * z},
                 mass);
  }
  return ic;
}

Settings frozen_until(double myr, int steps, bool periodic) {
  return {{"gravity.method", "none"},      {"box.periodic", periodic},
          {"hydro.viscosity", 0.0},        {"hydro.artificial_conduction", 0.0},
          {"time.end", myr * kTimePerMyr}, {"time.max_step", myr * kTimePerMyr / steps}};
}

Runs runs_of(const Runner& runner, const std::string& name, const io::ParticleSet& ic,
             const Settings& settings) {
  return {runner, name + "-{}", {runner.write_ic(name, ic), settings}};
}

const std::vector<float>& field_of(const io::ParticleSet& snapshot, int type,
                                   io::BaryonField field) {
  const auto found = snapshot.particles.baryons.find({type, field});
  if (found != snapshot.particles.baryons.end()) return found->second;
  throw RunError("a snapshot lacks PartType{}/{}", type, io::field_of({type, field}).name);
}

}  // namespace parallax::suites::subgrid
