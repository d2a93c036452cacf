#pragma once

#include <vector>

namespace parallax::suites {

/// Edges a fifth of a decade apart, from `lightest` to beyond `heaviest`.
std::vector<double> mass_bin_edges(double lightest, double heaviest);

/// A measured mass function, with one value for each bin.
struct BinnedMasses {
  std::vector<double> count;
  std::vector<double> per_log_mass;  ///< dn / dln M.
  std::vector<double> error;         ///< Of that, from Poisson noise.
};

/// A bin holds its lower edge. Masses outside all bins are left out.
BinnedMasses bin_masses(const std::vector<double>& masses, const std::vector<double>& edges,
                        double volume);

}  // namespace parallax::suites
