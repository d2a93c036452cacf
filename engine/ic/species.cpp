#include "engine/ic/species.hpp"

#include <cmath>

#include "base/cosmology.hpp"
#include "engine/physics/sph/config.hpp"
#include "engine/physics/sph/gas_units.hpp"

namespace parallax::ic {

std::vector<Species> species_of(const Recipe& recipe) {
  const std::uint64_t n = recipe.particles_per_side;
  const double mass = Cosmology(recipe.cosmology).mean_density() *
                      std::pow(recipe.box / recipe.particles_per_side, 3);
  if (!recipe.gas_temperature) return {{1, static_cast<float>(mass), 0, 1, {}}};
  const double gas = recipe.cosmology.omega_b / recipe.cosmology.omega_m;
  return {{0, static_cast<float>(mass * gas), (1 - gas) / 2, 1 + n * n * n,
           static_cast<float>(internal_energy_at(*recipe.gas_temperature, kMonatomicGamma))},
          {1, static_cast<float>(mass * (1 - gas)), -gas / 2, 1, {}}};
}

}  // namespace parallax::ic
