#include "suites/problems/hydro/cosmic_slab.hpp"

#include <fmt/core.h>

#include "base/units.hpp"

namespace parallax::suites::hydro {

CosmicSlab CosmicSlab::of(const Context& context) {
  return context.by_size<CosmicSlab>({24, 12}, {64, 16}, {256, 256});
}

double CosmicSlab::mean_density() {
  return 3 * kHubble * kHubble / (8 * std::numbers::pi * kGravity);
}

std::string CosmicSlab::describe() const {
  return fmt::format("{} × {}² particles with Ωm = Ωb = 1, from a = {:g} to 1", sheets, across,
                     kStart);
}

double CosmicSlab::home_of(std::size_t particle) const {
  const std::size_t sheet = particle / across / across;
  return ((sheet + 0.5) / sheets - 0.5) * kLength;
}

Gas CosmicSlab::initial_gas(const std::function<Sheet(double home)>& wave) const {
  const double spacing = kLength / sheets;
  Gas gas;
  gas.time = kStart;
  gas.box = {kLength, across * spacing, across * spacing};
  for (const Triple& site : gas::cubic_lattice({sheets, across, across}, spacing)) {
    const Sheet sheet = wave(home_of(gas.size()));
    gas.add({site[0] + sheet.displacement, site[1], site[2]},
            {sheet.velocity / std::sqrt(kStart), 0, 0}, mean_density() * std::pow(spacing, 3),
            sheet.energy);
  }
  return gas;
}

Settings CosmicSlab::settings(double gamma) const {
  return {{"units.length", "kpc/h"},
          {"cosmology.omega_m", 1.0},
          {"cosmology.omega_b", 1.0},
          {"cosmology.h", 0.7},
          {"gravity.softening", kLength / sheets / 25},
          {"hydro.gamma", gamma},
          {"time.end", 1.0}};
}

Limit CosmicSlab::gravity_limit() const {
  return {0.004 + 0.0037 * std::pow(32.0 / sheets, 2),
          "Theory: 0.4% from a force error of 0.25%, plus the 0.37% (32/n)² by which n sheets of "
          "particles differ from a fluid."};
}

double CosmicSlab::smoothing() const {
  return std::pow(2 * std::numbers::pi * gas::kKernelWidth / sheets, 2);
}

}  // namespace parallax::suites::hydro
