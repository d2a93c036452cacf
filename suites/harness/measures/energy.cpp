#include "suites/harness/measures/energy.hpp"

#include <cmath>

#include "suites/harness/measures/statistics.hpp"

namespace parallax::suites {

std::vector<double> energy_imbalance(const Table& log, bool expands) {
  std::vector<double> sums = log.column("kinetic"), imbalance = log.column("imbalance");
  for (std::size_t row = 0; row < sums.size(); ++row) {
    sums[row] += log.column("thermal").at(row) + log.column("magnetic").at(row);
    if (expands) sums[row] *= log.column("time").at(row);
  }
  const double scale = sums.size() < 2 ? NAN : largest_magnitude(sums);
  for (double& value : imbalance) value /= scale;
  return imbalance;
}

}  // namespace parallax::suites
