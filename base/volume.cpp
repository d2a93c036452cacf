#include "base/volume.hpp"

#include "base/keys.hpp"

namespace parallax {

void declare_volume(Keys& keys, Volume& volume) {
  keys.table("units")
      .add_choice("length", volume.length_unit, kLengthUnitNames,
                  "The length unit of the input file and of these keys. Code units have G = 1, and "
                  "nothing is converted.")
      .by_default("the file's own, or else `\"kpc/h\"`");
  const Keys::Table box = keys.table("box");
  box.add("size", volume.box, kPositive, "The sides of the box.")
      .or_one_for_all()
      .is_length()
      .by_default("the file's");
  box.add("periodic", volume.periodic, "Whether the box is periodic or open.")
      .by_default(
          "in a run `true`, unless `gravity.method` is `\"tree\"`; in an analysis the file's");
  declare_cosmology(keys, volume.cosmology);
}

void declare_cosmology(Keys& keys, std::optional<CosmologicalParameters>& cosmology) {
  const auto [table, given] = keys.optional_table(
      "cosmology", cosmology,
      "The universe is flat, without radiation. A run without this table does not expand.");
  table.add("omega_m", given.omega_m, {0, 1, true}, "The density of all matter today.").required();
  table.add("omega_b", given.omega_b, {0, 1}, "That of baryons, which is at most `omega_m`.")
      .required()
      .within([&omega_m = given.omega_m] { return Range{0, omega_m}; });
  table.add("h", given.h, {0, 2, true}, "The Hubble constant over 100 km/s/Mpc.").required();
}

Volume read_volume(const Settings& settings) {
  Volume volume;
  Keys keys;
  declare_volume(keys, volume);
  keys.read(settings);
  return volume;
}

}  // namespace parallax
