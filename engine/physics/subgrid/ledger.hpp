#pragma once

#include <cstdint>

#include "engine/physics/subgrid/elements.hpp"

namespace parallax::subgrid {

/// Physical energy that each process has added to the thermal and kinetic energy of the particles.
struct EnergyFlows {
  double radiation = 0;   ///< Heating less cooling.
  double multiphase = 0;  ///< Supernovae less cooling, in star-forming gas.
  double winds = 0, snia = 0, black_holes = 0;
  double sinks = 0;  ///< Taken with gas that became a star or a black hole, or by moving one.

  PARALLAX_KERNEL void merge(const EnergyFlows& other) {
    radiation += other.radiation;
    multiphase += other.multiphase;
    winds += other.winds;
    snia += other.snia;
    black_holes += other.black_holes;
    sinks += other.sinks;
  }
  [[nodiscard]] double total() const {
    return radiation + multiphase + winds + snia + black_holes + sinks;
  }
};

/// How often a table was asked for what lies beyond it.
struct Overruns {
  std::int64_t density = 0, temperature = 0, redshift = 0, metallicity = 0;

  PARALLAX_KERNEL void merge(const Overruns& other) {
    density += other.density;
    temperature += other.temperature;
    redshift += other.redshift;
    metallicity += other.metallicity;
  }
};

struct Events {
  std::int64_t converted = 0;  ///< Gas particles that became stars.
  std::int64_t conceived = 0;  ///< Stars that gas is to shed, less those that it took with it.
  std::int64_t born = 0;       ///< Of those.
  std::int64_t launched = 0, seeded = 0, swallowed = 0, merged = 0;
  std::int64_t removed = 0;  ///< Of the swallowed and the merged.

  PARALLAX_KERNEL void merge(const Events& other) {
    converted += other.converted;
    conceived += other.conceived;
    born += other.born;
    launched += other.launched;
    seeded += other.seeded;
    swallowed += other.swallowed;
    merged += other.merged;
    removed += other.removed;
  }
  [[nodiscard]] std::int64_t gas_lost() const { return converted + seeded + swallowed; }
  [[nodiscard]] std::int64_t particles_gained() const { return born - removed; }
};

/// All that subgrid physics has done since the start, on all ranks.
struct Ledger {
  Events events;
  Overruns overruns;
  EnergyFlows energy;
  double expected_stars = 0;  ///< The integral of the rate of star formation.
  double returned = 0;        ///< By stars.
  Elements<double> made;      ///< By stars, less what they used up.
};

}  // namespace parallax::subgrid
