#include "engine/physics/subgrid/log.hpp"

#include <fmt/format.h>

#include <vector>

#include "base/io/run_folder.hpp"
#include "engine/physics/subgrid/config.hpp"

namespace parallax::subgrid {
namespace {

/// The names of the columns, or else their values.
std::string log_line(bool names, double time, const Inventory& stock, const Ledger& ledger,
                     const Scales& scales) {
  std::vector<std::string> cells;
  const auto add = [&](const std::string& name, auto value) {
    cells.push_back(names ? name : fmt::format("{}", value));
  };
  const auto& [events, overruns, energy, expected_stars, returned, made] = ledger;
  add("time", time);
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
  return fmt::format("{}", fmt::join(cells, ","));
}

}  // namespace

std::string log_row(double time, const Inventory& stock, const Ledger& ledger,
                    const Scales& scales) {
  return log_line(false, time, stock, ledger, scales);
}

}  // namespace parallax::subgrid

std::optional<parallax::ModuleConfig::Log> parallax::SubgridConfig::log() const {
  if (!enabled()) return {};
  return Log{run::kSubgridLog, subgrid::log_line(true, 0, {}, {}, subgrid::Scales({}))};
}
