#include "reference/population.hpp"

#include <algorithm>
#include <cmath>

#include "reference/roots.hpp"

namespace parallax::reference {
namespace {

constexpr int kMassIntervals = 20000;

double salpeter(double mass) {
  return 0.35 / (std::pow(0.1, -0.35) - std::pow(100, -0.35)) * std::pow(mass, -2.35);
}

double turn_off(double years) {
  if (years <= stellar_lifetime(100)) return 100;
  return find_root([&](double mass) { return std::log(stellar_lifetime(mass) / years); }, 0.6, 100);
}

StellarPopulation::Ejecta interpolated(const std::map<double, StellarPopulation::Ejecta>& table,
                                       double mass) {
  const auto above = table.lower_bound(mass);
  if (above == table.begin()) return above->second * (mass / above->first);
  const auto below = std::prev(above);
  if (above == table.end()) return below->second * (mass / below->first);
  return (below->second * (above->first - mass) + above->second * (mass - below->first)) /
         (above->first - below->first);
}

}  // namespace

double stellar_lifetime(double mass) {
  if (mass > 6.6) return 1e9 * (1.2 * std::pow(mass, -1.85) + 0.003);
  return std::pow(10, (1.338 - std::sqrt(1.790 - 0.2232 * (7.764 - std::log10(mass)))) / 0.1116);
}

// The share of binaries whose lighter star has at most mu of their mass is 8 mu^3. That star must
// have died, and the other must have left a white dwarf.
double StellarPopulation::snia_until(double years) const {
  const double dead = turn_off(years);
  const double width = 13.0 / kMassIntervals;
  double count = 0;
  for (int k = 0; k < kMassIntervals; ++k) {
    const double both = 3 + (k + 0.5) * width;
    const double least = std::min(0.5, std::max(dead, both - 8) / both);
    count += salpeter(both) * (1 - 8 * std::pow(least, 3)) * width;
  }
  return binary_fraction * count;
}

StellarPopulation::Ejecta StellarPopulation::returned_until(double years) const {
  Ejecta sum = white_dwarf * snia_until(years);
  const double lightest = std::min(turn_off(years), collapse_mass);
  const double width = std::log(collapse_mass / lightest) / kMassIntervals;
  for (int k = 0; k < kMassIntervals; ++k) {
    const double mass = lightest * std::exp((k + 0.5) * width);
    const double single = mass > 3 && mass < 16 ? 1 - binary_fraction : 1;
    sum += interpolated(mass < 8 ? giants : supernovae, mass) *
           (single * salpeter(mass) * mass * width);
  }
  return sum;
}

}  // namespace parallax::reference
