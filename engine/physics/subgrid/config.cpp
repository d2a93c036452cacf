#include "engine/physics/subgrid/config.hpp"

#include "base/settings.hpp"

namespace parallax {
namespace {

/// The one list of keys. Each table's `enabled` comes before its others.
template <class Config, class Visitor>
void for_each_subgrid_key(Config& config, Visitor&& visit) {
  constexpr Range kShare{0, 1};
  visit("subgrid.seed", config.seed, Range{0, 0x1p32 - 1});
  visit("subgrid.initial_metallicity", config.initial_metallicity, Range{0, 0.5});

  auto& cooling = config.cooling;
  visit("cooling.enabled", cooling.enabled);
  visit("cooling.uv_background", cooling.uv_background);
  visit("cooling.uv_file", cooling.uv_file);
  visit("cooling.compton", cooling.compton);
  visit("cooling.metals", cooling.metals);
  visit("cooling.metal_file", cooling.metal_file);
  visit("cooling.solar_metallicity", cooling.solar_metallicity, Range{0.005, 0.05});
  visit("cooling.min_temperature", cooling.min_temperature, Range{10, 1e8});
  visit("cooling.min_support", cooling.min_support, Range{0, 2.8});
  visit("cooling.redshift", cooling.redshift, Range{0, 1000});

  auto& formation = config.star_formation;
  visit("star_formation.enabled", formation.enabled);
  visit("star_formation.timescale_gyr", formation.timescale_gyr, Range{0.01, 100});
  visit("star_formation.massive_fraction", formation.massive_fraction, Range{0.001, 0.9});
  visit("star_formation.evaporation", formation.evaporation, Range{1, 1e5});
  visit("star_formation.supernova_temperature", formation.supernova_temperature, Range{1e6, 1e10});
  visit("star_formation.cloud_temperature", formation.cloud_temperature, Range{1, 1e4});
  visit("star_formation.density_threshold", formation.density_threshold, Range{0, 1000});
  visit("star_formation.min_overdensity", formation.min_overdensity, Range{0, 1e9});
  visit("star_formation.generations", formation.generations, Range{1, 4});

  auto& winds = config.winds;
  visit("winds.enabled", winds.enabled);
  visit("winds.mass_loading", winds.mass_loading, Range{0.01, 100});
  visit("winds.energy_fraction", winds.energy_fraction, Range{0, 10, true});
  visit("winds.recoupling_density", winds.recoupling_density, kShare);
  visit("winds.max_flight_myr", winds.max_flight_myr, Range{0, 1e4});

  auto& evolution = config.stellar_evolution;
  visit("stellar_evolution.enabled", evolution.enabled);
  visit("stellar_evolution.imf", evolution.imf);
  visit("stellar_evolution.collapse_mass", evolution.collapse_mass, Range{8, 100});
  visit("stellar_evolution.binary_fraction", evolution.binary_fraction, kShare);
  visit("stellar_evolution.snia_energy_erg", evolution.snia_energy_erg, Range{0, 1e53});
  visit("stellar_evolution.neighbours", evolution.neighbours, Range{16, 512});
  visit("stellar_evolution.snii_file", evolution.snii_file);
  visit("stellar_evolution.agb_file", evolution.agb_file);
  visit("stellar_evolution.snia_file", evolution.snia_file);
  visit("stellar_evolution.lifetime_file", evolution.lifetime_file);

  auto& holes = config.black_holes;
  visit("black_holes.enabled", holes.enabled);
  visit("black_holes.seeding", holes.seeding);
  visit("black_holes.seed_mass", holes.seed_mass, Range{1, 1e11});
  visit("black_holes.seed_halo_mass", holes.seed_halo_mass, Range{1e4, 1e17});
  visit("black_holes.seed_every", holes.seed_every, Range{1, 1e6});
  visit("black_holes.bondi_boost", holes.bondi_boost, Range{0, 1e6});
  visit("black_holes.radiative_efficiency", holes.radiative_efficiency, Range{0.001, 0.5});
  visit("black_holes.feedback_efficiency", holes.feedback_efficiency, kShare);
  visit("black_holes.radio_efficiency", holes.radio_efficiency, kShare);
  visit("black_holes.radio_threshold", holes.radio_threshold, kShare);
  visit("black_holes.pinning", holes.pinning);
}

struct ReadSubgridKey {
  const Settings& settings;

  void operator()(std::string_view key, bool& value) const {
    if (key.ends_with(".enabled")) value = settings.has(key.substr(0, key.find('.')));
    value = settings.flag(key).value_or(value);
  }
  void operator()(std::string_view key, double& value, Range range) const {
    value = settings.number(key, range).value_or(value);
  }
  void operator()(std::string_view key, std::int64_t& value, Range range) const {
    value = settings.integer(key, range).value_or(value);
  }
  void operator()(std::string_view key, TableFile& value) const { value = settings.path(key); }
  void operator()(std::string_view key, MassFunction& value) const {
    if (const auto name =
            settings.choice(key, {kMassFunctionNames.begin(), kMassFunctionNames.end()}))
      value = static_cast<MassFunction>(*name);
  }
};

void check_models_fit(const SubgridConfig& config, const Settings& settings) {
  const auto need = [](bool wanted, bool given, const char* words) {
    if (wanted && !given) throw InputError("{}", words);
  };
  const bool expands = settings.has("cosmology");
  const CoolingConfig& cooling = config.cooling;
  const BlackHoleConfig& holes = config.black_holes;
  need(config.star_formation.enabled, cooling.enabled, "[star_formation] needs [cooling]");
  need(config.winds.enabled, config.star_formation.enabled, "[winds] needs [star_formation]");
  need(cooling.redshift != 0, !expands, "cooling.redshift is for a run without [cosmology]");
  need(holes.enabled && holes.seeding, expands,
       "black_holes.seeding needs [cosmology]: set it to false, and put black holes in the IC");
  need(holes.enabled && holes.seeding, holes.seed_mass < holes.seed_halo_mass,
       "black_holes.seed_mass must be below black_holes.seed_halo_mass; both are in Msun/h");
}

}  // namespace

std::vector<std::pair<std::string_view, SubgridConfig::Value>> SubgridConfig::values() const {
  std::vector<std::pair<std::string_view, Value>> all;
  bool on = enabled();
  for_each_subgrid_key(*this, [&]<class T>(std::string_view key, const T& value, Range = {}) {
    const bool is_switch = key.ends_with(".enabled");
    if constexpr (std::is_same_v<T, bool>) on = is_switch ? value : on;
    if (!on && !is_switch) return;
    if constexpr (std::is_same_v<T, MassFunction>) {
      all.emplace_back(key, kMassFunctionNames[static_cast<int>(value)]);
    } else {
      all.emplace_back(key, value);
    }
  });
  return all;
}

std::vector<std::string_view> subgrid_keys() {
  std::vector<std::string_view> keys;
  const SubgridConfig config{};
  for_each_subgrid_key(config, [&](std::string_view key, const auto&...) { keys.push_back(key); });
  return keys;
}

SubgridConfig read_subgrid(const Settings& settings) {
  SubgridConfig config;
  for_each_subgrid_key(config, ReadSubgridKey{settings});
  if (!config.cooling.uv_background) config.cooling.uv_file.reset();
  if (!config.cooling.metals) config.cooling.metal_file.reset();
  check_models_fit(config, settings);
  return config;
}

}  // namespace parallax
