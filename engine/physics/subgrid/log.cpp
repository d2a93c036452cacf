#include "engine/physics/subgrid/log.hpp"

#include <fmt/format.h>

#include <vector>

namespace parallax::run {
namespace {

/// Calls add(name, value) for each column.
template <class Add>
void for_each_subgrid_column(const SubgridRecord& record, const subgrid::Scales& scales,
                             const Add& add) {
  const subgrid::Inventory& stock = record.inventory;
  const auto& [events, overruns, energy, expected_stars, returned, made] = record.ledger;
  add("time", record.time);
  add("gas_mass", stock.gas);
  add("star_mass", stock.stars);
  add("star_initial_mass", stock.stars_born);
  add("star_expected_mass", expected_stars);
  add("returned_mass", returned);
  add("star_formation_rate", stock.star_formation_rate * scales.solar_rate());
  add("black_hole_particle_mass", stock.hole_particles);
  add("black_hole_mass", stock.holes);
  add("heaviest_black_hole", stock.heaviest_hole);
  add("accretion_rate", stock.accretion_rate * scales.solar_rate());
  add("stars", stock.star_count);
  add("black_holes", stock.hole_count);
  add("wind_launches", events.launched);
  add("seeds", events.seeded);
  add("swallowed", events.swallowed);
  add("mergers", events.merged);
  add("energy_radiation", energy.radiation);
  add("energy_multiphase", energy.multiphase);
  add("energy_winds", energy.winds);
  add("energy_snia", energy.snia);
  add("energy_black_holes", energy.black_holes);
  add("energy_sinks", energy.sinks);
  add("beyond_density", overruns.density);
  add("beyond_temperature", overruns.temperature);
  add("beyond_redshift", overruns.redshift);
  add("beyond_metallicity", overruns.metallicity);
  for (int e = 0; e < kElements; ++e) {
    add(fmt::format("mass_{}", kElementNames[e]), stock.elements.of[e]);
    add(fmt::format("made_{}", kElementNames[e]), made.of[e]);
  }
}

}  // namespace

std::string SubgridRecord::header() {
  std::vector<std::string> names;
  for_each_subgrid_column({}, subgrid::Scales({}),
                          [&](const auto& name, auto) { names.emplace_back(name); });
  return fmt::format("{}", fmt::join(names, ","));
}

std::string SubgridRecord::row(const subgrid::Scales& scales) const {
  std::vector<std::string> values;
  for_each_subgrid_column(
      *this, scales, [&](const auto&, auto value) { values.push_back(fmt::format("{}", value)); });
  return fmt::format("{}", fmt::join(values, ","));
}

}  // namespace parallax::run
