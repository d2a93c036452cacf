#pragma once

#include "engine/exec/view.hpp"
#include "engine/physics/subgrid/grids.hpp"
#include "engine/physics/subgrid/scales.hpp"

namespace parallax::subgrid {

using DensityGrid = OctaveGrid<-27, 10, 2>;    ///< Hydrogen per cm^3.
using TemperatureGrid = OctaveGrid<3, 32, 4>;  ///< In kelvin.

/// Gas of one density and temperature. Its rates of heating are per n_H, mass and Myr.
struct CoolingNode {
  float electrons, primordial, solar_metals;
};

/// The cooling of one epoch, as a blend of two tables by density and temperature.
struct CoolingView {
  exec::View<const CoolingNode> later, earlier;
  float share;    ///< Of the earlier.
  float compton;  ///< Per electron and kelvin above the next.
  float cmb_temperature;
  float per_solar_metallicity;
  float least_energy;
};

/// The rate of heating of one parcel against its energy, which is linear between the nodes.
class CoolingCurve {
 public:
  struct Point {
    float energy, rate, electrons;
  };

  PARALLAX_KERNEL CoolingCurve(const CoolingView& view, float hydrogen, float metallicity)
      : view_(view),
        row_(DensityGrid::place(hydrogen)),
        hydrogen_(hydrogen),
        metals_(metallicity * view.per_solar_metallicity) {}

  /// The parcel after `myr` at constant density. `start.electrons` is only a guess.
  ///
  /// The steps are implicit (Lobatto IIIC, of second order and L-stable) and end at the nodes,
  /// where their equation is linear. So they need no iteration, and never pass an equilibrium.
  [[nodiscard]] PARALLAX_KERNEL Point after(const Point& start, float myr) const {
    float energy = start.energy;
    const float floor = exec::min(energy, view_.least_energy);
    int cell = TemperatureGrid::place(energy / energy_at(1.0F, start.electrons)).low;
    Point low = at(cell);
    Point high = at(cell + 1);
    while (energy < low.energy) shift(-1, cell, low, high);
    while (energy > high.energy && cell + 1 < TemperatureGrid::kNodes) shift(1, cell, low, high);

    for (int step = 0; myr > 0 && step < kMostSteps; ++step) {
      const float slope = (high.rate - low.rate) / (high.energy - low.energy);
      const float rate = exec::fma(slope, energy - low.energy, low.rate);
      if (rate < 0 && energy <= floor) break;
      const Point end = rate < 0 ? low : high;
      // Simpson's blend of two means is the logarithmic one, which would be exact.
      const float product = rate * end.rate;
      const float speed =
          (4 * exec::sqrt(exec::max(product, 0.0F)) + exec::abs(rate + end.rate)) / 6;
      if (const float way = exec::abs(end.energy - energy); product > 0 && way < speed * myr) {
        myr -= way / speed;
        energy = end.energy;
        shift(rate < 0 ? -1 : 1, cell, low, high);
        continue;
      }
      // A runaway grows, which no implicit step follows for long.
      const float span = slope * myr > 0.25F ? 0.25F / slope : myr;
      const float z = exec::max(slope * span, -1e9F);
      const float change =
          rate * (z > -1e9F ? span : z / slope) * ((1 - z / 2) / (1 - z + z * z / 2));
      energy = exec::min(exec::max(energy + change, low.energy), high.energy);
      myr -= span;
    }
    const float share = (energy - low.energy) / (high.energy - low.energy);
    return {exec::max(energy, floor), Place::between(low.rate, high.rate, share),
            Place::between(low.electrons, high.electrons, share)};
  }

 private:
  static constexpr int kMostSteps = 2 * TemperatureGrid::kNodes;

  PARALLAX_KERNEL void shift(int by, int& cell, Point& low, Point& high) const {
    cell += by;
    const Point next = at(by < 0 ? cell : cell + 1);
    const Point kept = by < 0 ? low : high;
    low = by < 0 ? next : kept;
    high = by < 0 ? kept : next;
  }

  [[nodiscard]] PARALLAX_KERNEL static CoolingNode blend(const CoolingNode& a, const CoolingNode& b,
                                                         float share) {
    return {Place::between(a.electrons, b.electrons, share),
            Place::between(a.primordial, b.primordial, share),
            Place::between(a.solar_metals, b.solar_metals, share)};
  }

  /// One more node at either end carries the last rate on to any energy.
  [[nodiscard]] PARALLAX_KERNEL Point at(int index) const {
    const int column = exec::min(exec::max(index, 0), TemperatureGrid::kNodes - 1);
    const int thin = row_.low * TemperatureGrid::kNodes + column;
    const int dense = row_.high * TemperatureGrid::kNodes + column;
    const CoolingNode node =
        blend(blend(view_.later[thin], view_.later[dense], row_.share),
              blend(view_.earlier[thin], view_.earlier[dense], row_.share), view_.share);
    const float kelvin = TemperatureGrid::node(column);
    const float energy = index < 0 ? 0 : index > column ? 1e30F : energy_at(kelvin, node.electrons);
    return {energy,
            hydrogen_ * exec::fma(metals_, node.solar_metals, node.primordial) -
                view_.compton * node.electrons * (kelvin - view_.cmb_temperature),
            node.electrons};
  }

  const CoolingView& view_;
  Place row_;
  float hydrogen_, metals_;
};

}  // namespace parallax::subgrid
