#pragma once

#include "base/io/particle_arrays.hpp"
#include "reference/cooling.hpp"
#include "suites/harness/case.hpp"

// A small problem with a known answer for each subgrid model. They have no expansion, so their
// units are kpc, 1e10 Msun and km/s.
namespace parallax::suites::subgrid {

inline constexpr double kGramsPerCm3 =
    kEngineUnits.mass_g / (kKiloparsecCm * kKiloparsecCm * kKiloparsecCm);
inline constexpr double kHydrogenPerDensity =
    kGramsPerCm3 * reference::kHydrogenShare / reference::kProtonMass;
inline constexpr double kErgsPerGram = 1e10;
inline constexpr double kSecondsPerTime = kKiloparsecCm / 1e5;
inline constexpr double kTimePerMyr = reference::kMegayear / kSecondsPerTime;

/// The internal energy of ionised gas at 1 K.
inline constexpr double kEnergyPerKelvin = 0.021048;

/// At rest, with the next ID. Gas must come first.
void add_particle(io::ParticleSet& ic, int type, const std::array<double, 3>& at, double mass,
                  double energy = 0);

/// A periodic lattice of gas.
io::ParticleSet uniform_gas(const std::array<int, 3>& cells, double spacing, double density,
                            double energy);

/// Gas whose density falls as r^-3, from about one number of hydrogen atoms per cm^3 to another. It
/// is so vast that no particle feels another in a Hubble time, so each evolves on its own.
io::ParticleSet frozen_cloud(int particles, double densest, double thinnest);

/// Without gravity, viscosity or conduction, in so many steps.
Settings frozen_until(double myr, int steps, bool periodic);

/// Writes NAME-ic.hdf5. Its runs are called NAME-cpu and NAME-gpu.
Runs runs_of(const Runner& runner, const std::string& name, const io::ParticleSet& ic,
             const Settings& settings);

/// Throws RunError if the snapshot lacks it.
const std::vector<float>& field_of(const io::ParticleSet& snapshot, int type,
                                   io::BaryonField field);

}  // namespace parallax::suites::subgrid
