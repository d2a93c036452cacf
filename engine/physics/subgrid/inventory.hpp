#pragma once

#include "engine/exec/math.hpp"
#include "engine/physics/subgrid/elements.hpp"

namespace parallax {
struct Particles;
}

namespace parallax::subgrid {

/// The baryons of all ranks. Rates are in mass per Myr.
struct Inventory {
  double gas = 0, stars = 0, hole_particles = 0;
  double stars_born = 0;  ///< Their initial masses.
  double holes = 0, heaviest_hole = 0;
  double star_formation_rate = 0, accretion_rate = 0;
  std::int64_t star_count = 0, hole_count = 0;
  Elements<double> elements;

  static Inventory of(const Particles& particles);

  PARALLAX_KERNEL void merge(const Inventory& other) {
    gas += other.gas;
    stars += other.stars;
    hole_particles += other.hole_particles;
    stars_born += other.stars_born;
    holes += other.holes;
    heaviest_hole = exec::max(heaviest_hole, other.heaviest_hole);
    star_formation_rate += other.star_formation_rate;
    accretion_rate += other.accretion_rate;
    star_count += other.star_count;
    hole_count += other.hole_count;
    elements.add(other.elements);
  }
};

}  // namespace parallax::subgrid
