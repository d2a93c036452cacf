#include "engine/physics/subgrid/cooling.hpp"

#include <cmath>
#include <set>

namespace parallax::subgrid {
namespace {

constexpr double kCmbToday = 2.7255;

struct MetalTable {
  exec::View<const float> rates;
  exec::View<const Place> rows, columns;  ///< For the nodes of the grids.
  Place epoch;
  Index densities, temperatures;

  [[nodiscard]] PARALLAX_KERNEL float along(int plane, int row, const Place& column) const {
    const Index first = (plane * densities + row) * temperatures;
    return Place::between(rates[first + column.low], rates[first + column.high], column.share);
  }
  [[nodiscard]] PARALLAX_KERNEL float across(int plane, const Place& row,
                                             const Place& column) const {
    return Place::between(along(plane, row.low, column), along(plane, row.high, column), row.share);
  }
  PARALLAX_KERNEL float operator()(int row, int column) const {
    if (rates.size() == 0) return 0;
    return Place::between(across(epoch.low, rows[row], columns[column]),
                          across(epoch.high, rows[row], columns[column]), epoch.share);
  }
};

struct TabulateCooling {
  static constexpr const char* kName = "tabulate cooling";
  static constexpr Index kWork = 32;
  exec::View<const AtomicRates> rates;
  Radiation uv;
  MetalTable metals;
  bool per_electron;
  exec::View<CoolingNode> nodes;

  /// Subnormal numbers would slow a CPU, and a GPU may flush them.
  PARALLAX_KERNEL static float narrowed(double value) {
    return value > 1e-20 || value < -1e-20 ? static_cast<float>(value) : 0;
  }

  PARALLAX_KERNEL void operator()(Index i) const {
    const int row = static_cast<int>(i) / TemperatureGrid::kNodes;
    const int column = static_cast<int>(i) % TemperatureGrid::kNodes;
    const Equilibrium gas = equilibrium(rates[column], uv, DensityGrid::node(row));
    nodes[i] = {narrowed(gas.electrons), narrowed(kRateFromCgs * gas.heating),
                narrowed(metals(row, column) * (per_electron ? gas.electrons : 1))};
  }
};

template <class Grid>
exec::Buffer<Place> places_of_nodes(const std::vector<double>& logarithms) {
  std::vector<Place> places(Grid::kNodes);
  for (int node = 0; node < Grid::kNodes; ++node)
    places[node] = place_among(logarithms, std::log10(Grid::node(node)));
  return exec::Buffer<Place>(places);
}

}  // namespace

Cooling::Cooling(const CoolingConfig& config, const Tables& tables)
    : config_(config), tables_(tables) {
  std::vector<AtomicRates> rates(TemperatureGrid::kNodes);
  for (int node = 0; node < TemperatureGrid::kNodes; ++node)
    rates[node] = AtomicRates::at(TemperatureGrid::node(node));
  rates_ = exec::Buffer<AtomicRates>(rates);
  std::set<double> epochs(tables.uv.epochs.begin(), tables.uv.epochs.end());
  if (const auto& metals = tables.metals) {
    epochs.insert(metals->epochs.begin(), metals->epochs.end());
    std::vector<float> heating(metals->rates.size());
    std::ranges::transform(metals->rates, heating.begin(),
                           [](double rate) { return static_cast<float>(-kRateFromCgs * rate); });
    metal_rates_ = exec::Buffer<float>(heating);
    metal_rows_ = places_of_nodes<DensityGrid>(metals->log_densities);
    metal_columns_ = places_of_nodes<TemperatureGrid>(metals->log_temperatures);
  }
  if (epochs.empty()) epochs.insert(0);
  epochs_.assign(epochs.begin(), epochs.end());
}

exec::View<const CoolingNode> Cooling::table(double epoch, bool lit, double kept) {
  for (const Table& held : held_) {
    if (held.epoch == epoch && held.lit == lit) return held.nodes.view();
  }
  Table& free = held_[held_[0].epoch == kept && held_[0].lit == lit ? 1 : 0];
  free.epoch = epoch;
  free.lit = lit;
  free.nodes.reset(Index{DensityGrid::kNodes} * TemperatureGrid::kNodes);
  MetalTable metals{metal_rates_.view(), metal_rows_.view(), metal_columns_.view(), {}, 0, 0};
  if (tables_.metals) {
    metals.epoch = place_among(tables_.metals->epochs, epoch);
    metals.densities = std::ssize(tables_.metals->log_densities);
    metals.temperatures = std::ssize(tables_.metals->log_temperatures);
  }
  exec::launch(free.nodes.size(),
               TabulateCooling{rates_.view(), lit ? tables_.uv.at(epoch) : Radiation{}, metals,
                               tables_.metals && tables_.metals->per_electron, free.nodes.view()});
  return free.nodes.view();
}

CoolingView Cooling::at(double redshift) {
  const double epoch = std::log10(1 + redshift);
  const bool lit = !tables_.uv.epochs.empty() && epoch <= tables_.uv.epochs.back();
  const Place place = place_among(epochs_, epoch);
  const double later = epochs_[place.low];
  const double earlier = place.share > 0 ? epochs_[place.high] : later;
  const double cmb = kCmbToday * (1 + redshift);
  constexpr double kLight = GSL_CONST_CGSM_SPEED_OF_LIGHT;
  constexpr double kCompton = 16 * GSL_CONST_CGSM_THOMSON_CROSS_SECTION *
                              GSL_CONST_CGSM_STEFAN_BOLTZMANN_CONSTANT * GSL_CONST_CGSM_BOLTZMANN /
                              (GSL_CONST_CGSM_MASS_ELECTRON * kLight * kLight);
  return {table(later, lit, earlier),
          table(earlier, lit, later),
          place.share,
          static_cast<float>(config_.compton ? kRateFromCgs * kCompton * std::pow(cmb, 4) : 0),
          static_cast<float>(cmb),
          static_cast<float>(1 / config_.solar_metallicity),
          static_cast<float>(internal_energy_at(config_.min_temperature, kMonatomicGamma))};
}

CoolingRange Cooling::range(double redshift) const {
  const double epoch = std::log10(1 + redshift);
  CoolingRange range{DensityGrid::node(0), DensityGrid::node(DensityGrid::kNodes - 1),
                     TemperatureGrid::node(0), TemperatureGrid::node(TemperatureGrid::kNodes - 1),
                     tables_.uv.epochs.empty() || epoch >= tables_.uv.epochs.front()};
  if (!tables_.metals) return range;
  const auto narrow = [](const std::vector<double>& logarithms, float& least, float& most) {
    if (logarithms.size() == 1) return;
    least = std::max(least, static_cast<float>(std::pow(10, logarithms.front())));
    most = std::min(most, static_cast<float>(std::pow(10, logarithms.back())));
  };
  narrow(tables_.metals->log_densities, range.thinnest, range.densest);
  narrow(tables_.metals->log_temperatures, range.coldest, range.hottest);
  const std::vector<double>& epochs = tables_.metals->epochs;
  if (epochs.size() > 1 && (epoch < epochs.front() || epoch > epochs.back()))
    range.covers_epoch = false;
  return range;
}

}  // namespace parallax::subgrid
