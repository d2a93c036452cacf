#include "engine/physics/sph/config.hpp"

#include <cmath>

#include "base/keys.hpp"
#include "engine/physics/sph/fields.hpp"

namespace parallax {

void HydroConfig::declare_keys(Keys& keys, Volume& /*volume*/) {
  static constexpr double kMostNeighbours = 2000;
  std::array<std::string_view, kKernels.size()> kernels;
  std::ranges::transform(kKernels, kernels.begin(), &KernelFacts::name);
  const Keys::Table table =
      keys.table("hydro", "These keys apply to gas, which is particle type 0.");
  table.add("gamma", gamma, {1, 4, true}, "The adiabatic index.").by_default("5/3");
  table.add("mhd", mhd, "Whether the magnetic field evolves.");
  table.add_choice("kernel", kernel, kernels, "The smoothing kernel.");
  table
      .add("neighbours", neighbours, {0, kMostNeighbours, true},
           "The mean number within a kernel's support. It is at least twice a particle's own "
           "weight.")
      .by_default("100, 200, 295, 48 or 113, for the kernels in that order")
      .within([this] { return Range{std::ceil(2 * facts().own_neighbours()), kMostNeighbours}; });
  table.add("courant", courant, {0, 0.5, true}, "The Courant number.");
  table.add("viscosity", viscosity, {0, 4}, "The greatest α that the viscosity switch gives.");
  table.add("artificial_conduction", artificial_conduction, {0, 2},
            "Its strength; 0 turns it off.");
  table.add("resistivity", resistivity, {0, 2},
            "The strength of the artificial resistivity; 0 turns it off.");
  table.add("cleaning", cleaning, {0, 100},
            "The speed of the divergence-cleaning waves over the fast speed; 0 turns them off.");
  table.add("initial_temperature", initial_temperature, {0, 1e12},
            "In kelvin, for gas whose energy in the IC is zero or missing. It is primordial, and "
            "ionised above 1e4 K.");
  table.add("initial_field", initial_field, {-1e15, 1e15},
            "A uniform physical field in gauss or code units, for an IC without one.");

  keys.after_reading([this](const Settings& settings) {
    if (!settings.has("hydro.neighbours")) neighbours = facts().neighbours;
    if (initial_field && !mhd) throw InputError("hydro.initial_field needs hydro.mhd = true");
  });
}

void HydroConfig::declare_fields(Fields& fields, const Volume& volume, bool has_gas) const {
  sph::declare_fields(fields, *this, volume, has_gas);
}

}  // namespace parallax
