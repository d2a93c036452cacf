#include "engine/physics/sph/config.hpp"

#include <cmath>

#include "base/settings.hpp"

namespace parallax {

std::vector<std::pair<std::string, double>> HydroConfig::numbers() const {
  return {{"gamma", gamma},
          {"neighbours", neighbours},
          {"courant", courant},
          {"viscosity", viscosity},
          {"artificial_conduction", artificial_conduction},
          {"resistivity", resistivity},
          {"cleaning", cleaning}};
}

HydroConfig read_hydro(const Settings& settings) {
  HydroConfig hydro;
  const auto read = [&](std::string_view key, double& value, Range range) {
    value = settings.number(key, range).value_or(value);
  };
  std::vector<std::string_view> names;
  names.reserve(kKernels.size());
  for (const KernelFacts& kernel : kKernels) names.push_back(kernel.name);
  if (const auto shape = settings.choice("hydro.kernel", names))
    hydro.kernel = static_cast<KernelShape>(*shape);
  hydro.neighbours = hydro.facts().neighbours;
  read("hydro.neighbours", hydro.neighbours, {std::ceil(2 * hydro.facts().own_neighbours()), 2000});
  read("hydro.gamma", hydro.gamma, {1, 4, true});
  read("hydro.courant", hydro.courant, {0, 0.5, true});
  read("hydro.viscosity", hydro.viscosity, {0, 4});
  read("hydro.artificial_conduction", hydro.artificial_conduction, {0, 2});
  read("hydro.resistivity", hydro.resistivity, {0, 2});
  read("hydro.cleaning", hydro.cleaning, {0, 100});
  hydro.mhd = settings.flag("hydro.mhd").value_or(false);
  hydro.initial_temperature = settings.number("hydro.initial_temperature", {0, 1e12});
  if (!settings.has("hydro.initial_field")) return hydro;
  const std::vector<double> field = settings.numbers("hydro.initial_field", {-1e15, 1e15});
  if (field.size() != 3)
    throw InputError("hydro.initial_field must be three numbers, not {}", field.size());
  if (!hydro.mhd) throw InputError("hydro.initial_field needs hydro.mhd = true");
  hydro.initial_field = {field[0], field[1], field[2]};
  return hydro;
}

}  // namespace parallax
