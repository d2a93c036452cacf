#pragma once

#include "engine/exec/math.hpp"
#include "engine/physics/subgrid/scales.hpp"

// Hydrogen and helium in ionisation equilibrium (Katz, Weinberg & Hernquist 1996), in cgs units.
namespace parallax::subgrid {

/// A value for each of the steps H -> H+, He -> He+ and He+ -> He++.
struct PerStep {
  double hydrogen, helium, helium_ion;
};

/// At one temperature, per electron.
struct AtomicRates {
  PerStep ionisation, recombination;
  PerStep lower_cooling, upper_cooling;  ///< By the ion before the step, and by that after it.

  static AtomicRates at(double kelvin);
};

/// Per atom and second.
struct Radiation {
  PerStep ionisation, heating;
};

struct Equilibrium {
  double electrons;  ///< Per hydrogen nucleus.
  double heating;    ///< Less the cooling, per n_H^2.
};

PARALLAX_KERNEL Equilibrium equilibrium(const AtomicRates& rates, const Radiation& uv,
                                        double hydrogen) {
  constexpr double kFewestElectrons = 1e-30;
  constexpr int kRounds = 4;  // Helium gives few of the electrons, so each gains over a digit.
  const double per_hydrogen = 1 / hydrogen;
  const double light = uv.ionisation.hydrogen * per_hydrogen;
  const double both = rates.ionisation.hydrogen + rates.recombination.hydrogen;
  double from_helium = kHeliumPerHydrogen;
  double electrons = 0, ions = 0, neutral_helium = 0, single = 0, twice = 0;
  for (int round = 0; round < kRounds; ++round) {
    // With helium's electrons given, hydrogen's balance is a quadratic.
    const double linear = both * from_helium + light - rates.ionisation.hydrogen;
    const double constant = rates.ionisation.hydrogen * from_helium + light;
    const double root = exec::sqrt(linear * linear + 4 * both * constant);
    ions = linear > 0 ? 2 * constant / (root + linear) : (root - linear) / (2 * both);
    electrons = exec::max(ions + from_helium, kFewestElectrons);

    const double up1 = rates.ionisation.helium * electrons + uv.ionisation.helium * per_hydrogen;
    const double up2 =
        rates.ionisation.helium_ion * electrons + uv.ionisation.helium_ion * per_hydrogen;
    const double down1 = rates.recombination.helium * electrons;
    const double down2 = rates.recombination.helium_ion * electrons;
    const double scale = kHeliumPerHydrogen / (down1 * down2 + up1 * down2 + up1 * up2);
    neutral_helium = down1 * down2 * scale;
    single = up1 * down2 * scale;
    twice = up1 * up2 * scale;
    from_helium = single + 2 * twice;
  }
  const double neutral = rates.recombination.hydrogen * electrons / (both * electrons + light);
  electrons = ions + from_helium;
  const PerStep& lower = rates.lower_cooling;
  const PerStep& upper = rates.upper_cooling;
  const double cooling = lower.hydrogen * neutral + lower.helium * neutral_helium +
                         lower.helium_ion * single + upper.hydrogen * ions + upper.helium * single +
                         upper.helium_ion * twice;
  const double heating = uv.heating.hydrogen * neutral + uv.heating.helium * neutral_helium +
                         uv.heating.helium_ion * single;
  return {electrons, heating * per_hydrogen - cooling * electrons};
}

/// Of primordial gas with this energy per mass, and no radiation.
Equilibrium collisional_equilibrium(double energy);

}  // namespace parallax::subgrid
