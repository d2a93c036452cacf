#pragma once

#include <filesystem>
#include <memory>

#include "engine/physics/sph/config.hpp"

// The models of docs/methods/galaxy-physics.md. Each is on if its table is given, unless that says
// `enabled = false`.
namespace parallax {

namespace subgrid {
struct Tables;
}

using TableFile = std::optional<std::filesystem::path>;

struct CoolingConfig {
  bool enabled = false;
  bool uv_background = true;
  bool compton = true;
  bool metals = true;
  TableFile uv_file, metal_file;
  double solar_metallicity = 0.014;
  double min_temperature = 10;
  double min_support = 0.1;  ///< Of the gas's kernel, in its softenings.
  double redshift = 0;       ///< Of a run without expansion.
};

struct StarFormationConfig {
  bool enabled = false;
  double timescale_gyr = 2.1;
  double massive_fraction = 0.1;
  double evaporation = 1000;
  double supernova_temperature = 1e8;
  double cloud_temperature = 1000;
  double density_threshold = 0;  ///< Hydrogen per cm^3; zero for the model's own.
  double min_overdensity = 57.7;
  std::int64_t generations = 2;
};

struct WindConfig {
  bool enabled = false;
  double mass_loading = 2;
  double energy_fraction = 0.25;
  double recoupling_density = 0.1;  ///< Over the threshold of star formation.
  double max_flight_myr = 50;
};

enum class MassFunction : std::uint8_t { kSalpeter, kKroupa, kChabrier };
inline constexpr std::array<std::string_view, 3> kMassFunctionNames{"salpeter", "kroupa",
                                                                    "chabrier"};

struct StellarEvolutionConfig {
  bool enabled = false;
  MassFunction imf = MassFunction::kSalpeter;
  double collapse_mass = 40;
  double binary_fraction = 0.1;
  double snia_energy_erg = 1e51;
  double neighbours = 48;
  TableFile snii_file, agb_file, snia_file, lifetime_file;
};

struct BlackHoleConfig {
  bool enabled = false;
  bool seeding = true;
  double seed_mass = 1e5;  ///< In Msun/h, as is the next.
  double seed_halo_mass = 1e10;
  std::int64_t seed_every = 2;  ///< In longest steps.
  double bondi_boost = 100;
  double radiative_efficiency = 0.1;
  double feedback_efficiency = 0.05;
  double radio_efficiency = 0.2;
  double radio_threshold = 0.01;
  bool pinning = true;
};

struct SubgridConfig : ModuleConfig {
  CoolingConfig cooling;
  StarFormationConfig star_formation;
  WindConfig winds;
  StellarEvolutionConfig stellar_evolution;
  BlackHoleConfig black_holes;
  std::int64_t seed = 1;
  double initial_metallicity = 0;
  std::shared_ptr<const subgrid::Tables> tables;  ///< Loaded with the keys, if any model is on.

  [[nodiscard]] bool enabled() const {
    return cooling.enabled || stellar_evolution.enabled || black_holes.enabled;
  }

  void declare_keys(Keys& keys, Volume& volume) override;
  void declare_fields(Fields& fields, const Volume& volume, bool has_gas) const override;
  [[nodiscard]] bool depends_on_h() const override { return enabled(); }
  void resolve(InitialState& state) override;
  [[nodiscard]] std::optional<Log> log() const override;
};

namespace subgrid {

/// What the models read of a run's configuration.
struct Parameters {
  const SubgridConfig& subgrid;
  const HydroConfig& hydro;
  const std::optional<CosmologicalParameters>& cosmology;
};

}  // namespace subgrid
}  // namespace parallax
