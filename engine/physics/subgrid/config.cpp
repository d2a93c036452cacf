#include "engine/physics/subgrid/config.hpp"

#include "base/keys.hpp"
#include "engine/physics/subgrid/fields.hpp"
#include "engine/physics/subgrid/tables.hpp"

namespace parallax {
namespace {

void declare_model(Keys& keys, const std::string& name, const SubgridConfig& all, auto& model,
                   const char* meaning) {
  bool& on = model.enabled;
  keys.before_reading([&on, name](const Settings& settings) { on = settings.has(name); });
  const Keys::Table table = keys.table(name);
  table.add("enabled", on, meaning).by_default("`true` if the table is given").used_if([&all] {
    return all.enabled();
  });
  model.add_keys(table.used_if([&on] { return on; }));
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
  declare_model(keys, "cooling", *this, cooling, "Whether gas cools and is heated by radiation.");
  declare_model(keys, "star_formation", *this, star_formation,
                "Whether dense gas forms stars. It needs `[cooling]`.");
  declare_model(keys, "winds", *this, winds,
                "Whether star-forming gas launches winds. It needs `[star_formation]`.");
  declare_model(keys, "stellar_evolution", *this, stellar_evolution,
                "Whether stars return mass and metals to the gas.");
  declare_model(keys, "black_holes", *this, black_holes,
                "Whether particles of type 5 are black holes that grow and heat the gas.");
  add_keys(keys.table("subgrid", "These keys apply to all five models above.").used_if([this] {
    return enabled();
  }));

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
