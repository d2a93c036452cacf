#include "engine/physics/sph/config.hpp"

#include "base/keys.hpp"
#include "engine/physics/sph/fields.hpp"

namespace parallax {

void HydroConfig::declare_keys(Keys& keys, Volume& /*volume*/) {
  add_keys(keys.table("hydro", "These keys apply to gas, which is particle type 0."));
  keys.after_reading([this](const Settings& settings) {
    if (!settings.has("hydro.neighbours")) neighbours = facts().neighbours;
    if (initial_field && !mhd) throw InputError("hydro.initial_field needs hydro.mhd = true");
  });
}

void HydroConfig::declare_fields(Fields& fields, const Volume& volume, bool has_gas) const {
  sph::declare_fields(fields, *this, volume, has_gas);
}

}  // namespace parallax
