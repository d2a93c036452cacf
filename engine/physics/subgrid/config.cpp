#include "engine/physics/subgrid/config.hpp"

#include "base/keys.hpp"
#include "engine/physics/subgrid/fields.hpp"
#include "engine/physics/subgrid/tables.hpp"

namespace parallax {
namespace {

constexpr Range kShare{0, 1};

/// Declares the model's switch, and returns the table for its other keys.
Keys::Table model_table(Keys& keys, const std::string& name, const SubgridConfig& all, bool& on,
                        const char* meaning) {
  keys.before_reading([&on, name](const Settings& settings) { on = settings.has(name); });
  const Keys::Table table = keys.table(name);
  table.add("enabled", on, meaning).by_default("`true` if the table is given").used_if([&all] {
    return all.enabled();
  });
  return table.used_if([&on] { return on; });
}

void declare_model(const Keys::Table& table, CoolingConfig& model) {
  table.add("uv_background", model.uv_background,
            "Whether a UV background heats and ionises the gas.");
  table.add("uv_file", model.uv_file, "A TREECOOL table of that background.")
      .by_default("Haardt & Madau (2012), from z = 15.1");
  table.add("compton", model.compton, "Whether electrons scatter the microwave background.");
  table.add("metals", model.metals, "Whether metals cool the gas.");
  table.add("metal_file", model.metal_file, "A CLOUDY table of their cooling.")
      .by_default("Gnat & Sternberg (2007)");
  table.add("solar_metallicity", model.solar_metallicity, {0.005, 0.05},
            "The metallicity of that table.");
  table.add("min_temperature", model.min_temperature, {10, 1e8},
            "In kelvin. Colder gas does not radiate. It acts as an energy, of neutral gas up to "
            "1e4 K and of ionised gas above.");
  table.add("min_support", model.min_support, {0, 2.8},
            "The least support of the gas's kernel, over its softening.");
  table.add("redshift", model.redshift, {0, 1000},
            "The redshift of the tables in a run without expansion.");
}

void declare_model(const Keys::Table& table, StarFormationConfig& model) {
  table.add(
      "timescale_gyr", model.timescale_gyr, {0.01, 100},
      "t₀, the time scale at the threshold. It is GADGET's `MaxSfrTimescale` times 0.978 / h.");
  table.add("massive_fraction", model.massive_fraction, {0.001, 0.9},
            "β, the share of the stars' mass that explodes at once.");
  table.add("evaporation", model.evaporation, {1, 1e5},
            "A₀, the efficiency with which supernovae evaporate clouds.");
  table.add("supernova_temperature", model.supernova_temperature, {1e6, 1e10},
            "The supernovae's energy u_SN, in kelvin of ionised gas.");
  table.add("cloud_temperature", model.cloud_temperature, {1, 1e4},
            "The clouds' energy u_c, in kelvin of neutral gas.");
  table.add("density_threshold", model.density_threshold, {0, 1000},
            "ρ_th, in hydrogen atoms per cm³. 0 takes the model's own, which is 0.129 with these "
            "defaults.");
  table.add("min_overdensity", model.min_overdensity, {0, 1e9},
            "The least density that forms stars, over the mean density of baryons.");
  table.add("generations", model.generations, {1, 4},
            "The number of stars that a gas particle of the IC makes.");
}

void declare_model(const Keys::Table& table, WindConfig& model) {
  table.add("mass_loading", model.mass_loading, {0.01, 100},
            "η, the wind's mass over that of long-lived stars.");
  table.add("energy_fraction", model.energy_fraction, {0, 10, true},
            "χ, the wind's share of the supernovae's energy.");
  table.add("recoupling_density", model.recoupling_density, kShare,
            "The density at which a wind feels the gas again, over ρ_th.");
  table.add("max_flight_myr", model.max_flight_myr, {0, 1e4},
            "The longest that a wind flies free.");
}

void declare_model(const Keys::Table& table, StellarEvolutionConfig& model) {
  table.add_choice("imf", model.imf, kMassFunctionNames,
                   "The initial mass function. It does not change β.");
  table.add("collapse_mass", model.collapse_mass, {8, 100},
            "In Msun. Heavier stars return nothing.");
  table.add("binary_fraction", model.binary_fraction, kShare,
            "The share of the stars from 3 to 16 Msun that are binaries and end as SN Ia.");
  table.add("snia_energy_erg", model.snia_energy_erg, {0, 1e53},
            "The heat of each SN Ia. That of SN II is in the equation of state and the winds.");
  table.add("neighbours", model.neighbours, {16, 512},
            "The number of gas particles that share a star's ejecta, to a factor of 1.5.");
  table.add("snii_file", model.snii_file, "A table of the yields of SN II.").by_default("built in");
  table.add("agb_file", model.agb_file, "A table of the yields of AGB stars.")
      .by_default("built in");
  table.add("snia_file", model.snia_file, "A table of the yields of SN Ia.").by_default("built in");
  table.add("lifetime_file", model.lifetime_file, "A table of stellar lifetimes.")
      .by_default("Padovani & Matteucci (1993)");
}

void declare_model(const Keys::Table& table, BlackHoleConfig& model) {
  table.add("seeding", model.seeding,
            "Whether halos get seeds. It needs a cosmology, and dark matter of type 1.");
  table.add("seed_mass", model.seed_mass, {1, 1e11}, "The mass of a seed, in Msun/h.");
  table.add("seed_halo_mass", model.seed_halo_mass, {1e4, 1e17},
            "The least mass of a halo that gets one, in Msun/h.");
  table.add("seed_every", model.seed_every, {1, 1e6},
            "The number of longest steps between two searches for such halos.");
  table.add("bondi_boost", model.bondi_boost, {0, 1e6}, "α, the factor on Bondi's accretion rate.");
  table.add("radiative_efficiency", model.radiative_efficiency, {0.001, 0.5},
            "ε_r, the share of the accreted mass that is radiated.");
  table.add("feedback_efficiency", model.feedback_efficiency, kShare,
            "ε_f, the share of that radiation that heats the gas around a quasar.");
  table.add("radio_efficiency", model.radio_efficiency, kShare,
            "The same share in the radio mode.");
  table.add("radio_threshold", model.radio_threshold, kShare,
            "The share of Eddington's rate below which the radio mode holds.");
  table.add("pinning", model.pinning,
            "Whether black holes are moved to the centres of their halos.");
}

void check_models_fit(const SubgridConfig& config, bool expands) {
  const auto need = [](bool wanted, bool given, const char* words) {
    if (wanted && !given) throw InputError("{}", words);
  };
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

void SubgridConfig::declare_keys(Keys& keys, Volume& volume) {
  declare_model(model_table(keys, "cooling", *this, cooling.enabled,
                            "Whether gas cools and is heated by radiation."),
                cooling);
  declare_model(model_table(keys, "star_formation", *this, star_formation.enabled,
                            "Whether dense gas forms stars. It needs `[cooling]`."),
                star_formation);
  declare_model(
      model_table(keys, "winds", *this, winds.enabled,
                  "Whether star-forming gas launches winds. It needs `[star_formation]`."),
      winds);
  declare_model(model_table(keys, "stellar_evolution", *this, stellar_evolution.enabled,
                            "Whether stars return mass and metals to the gas."),
                stellar_evolution);
  declare_model(
      model_table(keys, "black_holes", *this, black_holes.enabled,
                  "Whether particles of type 5 are black holes that grow and heat the gas."),
      black_holes);
  const Keys::Table table =
      keys.table("subgrid", "These keys apply to all five models above.").used_if([this] {
        return enabled();
      });
  table.add("seed", seed, {0, 0x1p32 - 1}, "The seed of all random draws.");
  table.add("initial_metallicity", initial_metallicity, {0, 0.5},
            "The metals' share of the mass where the IC gives none, in the Sun's proportions "
            "(Asplund et al. 2009).");

  keys.after_reading([this, &volume](const Settings& /*settings*/) {
    if (!cooling.uv_background) cooling.uv_file.reset();
    if (!cooling.metals) cooling.metal_file.reset();
    check_models_fit(*this, volume.cosmology.has_value());
    if (enabled()) tables = std::make_shared<subgrid::Tables>(subgrid::Tables::of(*this));
  });
}

void SubgridConfig::declare_fields(Fields& fields, const Volume& volume, bool /*has_gas*/) const {
  subgrid::declare_fields(fields, *this, volume.cosmology);
}

}  // namespace parallax
