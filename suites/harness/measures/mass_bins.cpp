#include "suites/harness/measures/groups.hpp"

#include <algorithm>
#include <cmath>

#include "base/errors.hpp"

namespace parallax::suites {

std::vector<double> mass_bin_edges(double lightest, double heaviest) {
  if (!(lightest > 0) || !std::isfinite(heaviest)) {
    throw RunError("cannot bin masses from {} to {}", lightest, heaviest);
  }
  std::vector<double> edges{lightest};
  while (edges.back() <= heaviest) edges.push_back(lightest * std::pow(10.0, 0.2 * edges.size()));
  return edges;
}

BinnedMasses bin_masses(const std::vector<double>& masses, const std::vector<double>& edges,
                        double volume) {
  BinnedMasses bins;
  bins.count.resize(edges.size() - 1);
  for (const double mass : masses) {
    const auto above = std::ranges::upper_bound(edges, mass);
    if (above != edges.begin() && above != edges.end()) ++bins.count[above - edges.begin() - 1];
  }
  for (std::size_t i = 0; i < bins.count.size(); ++i) {
    const double per_count = 1 / (volume * std::log(edges[i + 1] / edges[i]));
    bins.per_log_mass.push_back(per_count * bins.count[i]);
    bins.error.push_back(per_count * std::sqrt(bins.count[i]));
  }
  return bins;
}

}  // namespace parallax::suites
