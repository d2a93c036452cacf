#pragma once

#include <map>
#include <valarray>

// Stars of one age and metallicity with Salpeter's IMF from 0.1 to 100 Msun, after Tornatore et al.
// (2007). Masses are in Msun.
namespace parallax::reference {

/// In years (Padovani & Matteucci 1993).
double stellar_lifetime(double mass);

struct StellarPopulation {
  using Ejecta = std::valarray<double>;  ///< Of any list of elements.

  std::map<double, Ejecta> giants, supernovae;  ///< By the star's mass.
  Ejecta white_dwarf;
  double binary_fraction = 0.1;
  double collapse_mass = 40;

  /// Both are per unit of mass that was born.
  [[nodiscard]] double snia_until(double years) const;
  [[nodiscard]] Ejecta returned_until(double years) const;
};

}  // namespace parallax::reference
