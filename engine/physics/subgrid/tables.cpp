#include "engine/physics/subgrid/tables.hpp"

namespace parallax::subgrid {

Tables Tables::of(const SubgridConfig& config) {
  Tables tables;
  const CoolingConfig& cooling = config.cooling;
  if (cooling.enabled && cooling.uv_background)
    tables.uv = cooling.uv_file ? UvBackground::read(*cooling.uv_file) : UvBackground::published();
  if (cooling.enabled && cooling.metals) {
    tables.metals =
        cooling.metal_file ? MetalCooling::read(*cooling.metal_file) : MetalCooling::published();
  }
  if (config.star_formation.enabled) tables.multiphase = Multiphase::of(config.star_formation);
  if (config.stellar_evolution.enabled)
    tables.population = Population::of(config.stellar_evolution);
  return tables;
}

}  // namespace parallax::subgrid
