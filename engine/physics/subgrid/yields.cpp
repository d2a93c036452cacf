#include "engine/physics/subgrid/yields.hpp"

#include <cmath>
#include <numeric>

#include "base/errors.hpp"
#include "base/io/text_table.hpp"
#include "engine/physics/sph/gas_units.hpp"
#include "engine/physics/subgrid/grids.hpp"

namespace parallax::subgrid {
namespace {

constexpr std::size_t kMostMetallicities = 64;
constexpr double kRoundingOfYields = 0.02;

/// value(series) at the two metallicities on either side, with their weights.
template <class Series, class Add>
void blend_metallicities(const std::map<double, Series>& table, double metallicity,
                         const Add& add) {
  const auto above = table.upper_bound(metallicity);
  if (above == table.begin()) return add(above->second, 1.0);
  const auto below = std::prev(above);
  if (above == table.end()) return add(below->second, 1.0);
  const double share = (metallicity - below->first) / (above->first - below->first);
  add(below->second, 1 - share);
  add(above->second, share);
}

std::vector<std::string> with_yield_columns(std::vector<std::string> columns) {
  columns.insert(columns.end(), {"ejecta_Msun", "metals_Msun"});
  columns.insert(columns.end(), kElementNames.begin() + 1, kElementNames.end() - 1);
  columns.emplace_back("H");
  return columns;
}

Ejecta checked_ejecta(std::span<const double> values, double star) {
  if (std::ranges::min(values) < 0)
    throw InputError("a yield is negative: give all that a star ejects, not its net yields");
  const double all = values[0], metals = values[1];
  if (all > star) throw InputError("{} Msun of ejecta, from a star of {} Msun", all, star);
  if (const double sum = metals + values[2] + values.back();
      std::abs(sum - all) > kRoundingOfYields * all)
    throw InputError("H, He and metals_Msun add up to {:g}, but ejecta_Msun is {}", sum, all);
  if (const double sum = std::reduce(values.begin() + 3, values.end() - 1);
      sum > (1 + kRoundingOfYields) * metals)
    throw InputError("C to Fe add up to {:g}, but metals_Msun is {}", sum, metals);
  return ejecta_of(values.data());
}

template <class Series>
void check_star(const std::map<double, Series>& table, double mass, double metallicity) {
  if (mass < 0.01 || mass > 1e4) throw InputError("mass_Msun is {}, not from 0.01 to 1e4", mass);
  if (metallicity < 0 || metallicity > 0.5)
    throw InputError("Z is {}, but must be the metals' share of the mass, up to 0.5", metallicity);
  if (table.size() == kMostMetallicities && !table.contains(metallicity))
    throw InputError("over {} values of Z", kMostMetallicities);
}

void check_masses_increase(double before, double mass, double metallicity) {
  if (mass > before) return;
  throw InputError("mass_Msun must increase for each Z, but {} follows {:g} at Z = {}", mass,
                   before, metallicity);
}

double fitted_dying_mass(double age) {
  const double gyr = age / 1000;
  if (gyr <= 0.003) return HUGE_VAL;
  if (const double mass = std::pow((gyr - 0.003) / 1.2, -1 / 1.85); mass > 6.6) return mass;
  const double root = 1.338 - 0.1116 * (std::log10(gyr) + 9);
  return std::min(6.6, std::pow(10, 7.764 - (1.790 - root * root) / 0.2232));
}

}  // namespace

Elements<double> scaled_solar(double metallicity) {
  // By mass, in parts per million: the photosphere of Asplund et al. (2009).
  constexpr Elements<double> kSun{{0, 0, 2365, 693, 5733, 1256, 708, 665, 1292, 688}};
  Elements<double> shares{
      {kHydrogenFraction * (1 - metallicity), (1 - kHydrogenFraction) * (1 - metallicity)}};
  shares.add(kSun, metallicity / kSun.metals());
  return shares;
}

Ejecta ejecta_of(const double* values) {
  Ejecta ejecta;
  std::copy_n(values + 2, kElements - 2, &ejecta.of[1]);
  ejecta.of[kElements - 1] = std::max(values[1] - ejecta.metals(), 0.0);
  ejecta.of[0] = std::max(values[0] - ejecta.total(), 0.0);
  return ejecta;
}

void Yields::add(double mass, double metallicity, const Ejecta& ejecta) {
  Series& series = by_metallicity[metallicity];
  if (!series.masses.empty()) check_masses_increase(series.masses.back(), mass, metallicity);
  series.masses.push_back(mass);
  series.ejecta.push_back(ejecta);
}

Yields Yields::read(const std::filesystem::path& path) {
  Yields table;
  io::for_each_row(path, "a table of yields", with_yield_columns({"mass_Msun", "Z"}),
                   [&](const std::vector<double>& row) {
                     check_star(table.by_metallicity, row[0], row[1]);
                     table.add(row[0], row[1], checked_ejecta(std::span(row).subspan(2), row[0]));
                   });
  return table;
}

Ejecta Yields::of(double mass, double metallicity) const {
  Ejecta tabled;
  blend_metallicities(by_metallicity, metallicity, [&](const Series& series, double weight) {
    const auto [low, high, share] = place_among(series.masses, mass);
    if (low == high) weight *= mass / series.masses[low];
    tabled.add(series.ejecta[low], weight * (1 - share));
    tabled.add(series.ejecta[high], weight * share);
  });
  const double richest = by_metallicity.rbegin()->first;
  const double excess = std::max(metallicity - richest, 0.0) / (1 - richest);
  Ejecta ejecta;
  ejecta.add(tabled, 1 - excess);
  ejecta.add(scaled_solar(1), excess * tabled.total());
  return ejecta;
}

Ejecta read_snia(const std::filesystem::path& path) {
  constexpr double kTwoWhiteDwarfs = 3;
  std::optional<Ejecta> ejecta;
  io::for_each_row(path, "a table of yields", with_yield_columns({}),
                   [&](const std::vector<double>& row) {
                     if (ejecta) throw InputError("a second row, but SN Ia have one set of yields");
                     ejecta = checked_ejecta(row, kTwoWhiteDwarfs);
                   });
  return *ejecta;
}

Lifetimes Lifetimes::read(const std::filesystem::path& path) {
  Lifetimes table;
  const auto read_row = [&](const std::vector<double>& row) {
    check_star(table.by_metallicity, row[0], row[1]);
    if (row[2] < 1e5 || row[2] > 1e15)
      throw InputError("lifetime_yr is {}, not from 1e5 to 1e15", row[2]);
    Series& series = table.by_metallicity[row[1]];
    const double log_age = std::log(row[2] / 1e6);
    if (!series.log_ages.empty()) {
      check_masses_increase(std::exp(series.log_masses.back()) * (1 + 1e-9), row[0], row[1]);
      if (log_age > series.log_ages.back())
        throw InputError("a star of {} Msun cannot outlive a lighter one", row[0]);
    }
    series.log_ages.push_back(log_age);
    series.log_masses.push_back(std::log(row[0]));
  };
  io::for_each_row(path, "a table of lifetimes", {"mass_Msun", "Z", "lifetime_yr"}, read_row);
  for (auto& [metallicity, series] : table.by_metallicity) {
    if (series.log_ages.size() < 2)
      throw InputError("{}: Z = {} has one mass, but needs two", path.string(), metallicity);
    std::ranges::reverse(series.log_ages);
    std::ranges::reverse(series.log_masses);
  }
  return table;
}

double Lifetimes::dying_mass(double age, double metallicity) const {
  if (by_metallicity.empty()) return fitted_dying_mass(age);
  double log_mass = 0;
  blend_metallicities(by_metallicity, metallicity, [&](const Series& series, double weight) {
    constexpr double kBeyondAllStars = 20;
    const auto [low, high, share] = place_among(series.log_ages, std::log(age));
    log_mass += weight * (std::log(age) < series.log_ages.front()
                              ? kBeyondAllStars
                              : std::lerp(series.log_masses[low], series.log_masses[high], share));
  });
  return std::exp(log_mass);
}

}  // namespace parallax::subgrid
