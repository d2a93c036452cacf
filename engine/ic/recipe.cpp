#include "engine/ic/recipe.hpp"

#include <nlohmann/json.hpp>

#include "base/keys.hpp"
#include "base/units.hpp"
#include "engine/physics/gravity/config.hpp"

namespace parallax::ic {
namespace {

void declare_spectrum(Keys& keys, SpectrumSource& source) {
  const Keys::Table table = keys.table("spectrum");
  table.add("file", source.file, "A table of the linear matter spectrum, from CAMB or CLASS.")
      .by_default("the fit of Eisenstein & Hu (1998)");
  table.add("redshift", source.redshift, {0, 1e4}, "The redshift of that table.")
      .by_default("its header's, or else 0");
  table.add("sigma8", source.sigma8, {0, 10, true}, "σ₈ today, to which the spectrum is scaled.")
      .by_default("the table's own; required without one");
  table.add("n_s", source.n_s, {0, 2}, "The primordial slope.")
      .by_default("required without a table")
      .used_if([&source] { return !source.file; });
  keys.after_reading([&source](const Settings& settings) {
    const bool has_slope = settings.has("spectrum.n_s");
    if (source.file && has_slope) throw InputError("spectrum.n_s cannot change a spectrum.file");
    if (source.file) return;
    if (source.redshift) throw InputError("spectrum.redshift needs a spectrum.file");
    if (!source.sigma8)
      throw InputError("spectrum.sigma8 and spectrum.n_s, or spectrum.file, are required");
    if (!has_slope) throw InputError("spectrum.n_s is required");
  });
}

void declare_zoom(Keys& keys, Recipe& recipe) {
  const auto [table, zoom] = keys.optional_table("zoom", recipe.zoom,
                                                 "With this table, one halo's region is refined, "
                                                 "and the rest of the recipe is its parent box.");
  table
      .add("levels", zoom.levels, {1, 9},
           "Each halves the spacing. The finest lattice may have 2730 particles per side.")
      .required();
  table.add("centre", zoom.centre, kNotNegative, "A point within the halo's R200m.")
      .by_default("the most massive halo")
      .within([&recipe] { return Range{0, recipe.box}; });
  table.add("redshift", zoom.redshift, kNotNegative, "The redshift at which the halo is chosen.");
  table.add("radius", zoom.radius, {1, 100}, "The radius of the traced sphere, in R200c.");
  table
      .add("outer_per_side", zoom.outer_per_side, {4, kMaxParticlesPerSide},
           "The side of the coarsest lattice: the parent's over a power of 2.")
      .by_default("the parent's, halved while that leaves 24");
  keys.after_reading([&recipe](const Settings& /*settings*/) {
    if (recipe.zoom && recipe.zoom->redshift >= recipe.redshift)
      throw InputError("zoom.redshift ({}) must be below ic.redshift", recipe.zoom->redshift);
  });
}

/// A recipe, with the extra variables that are needed only to read its file.
struct RecipeFile {
  Recipe recipe;
  LengthUnit unit = LengthUnit::kKpc;
  std::optional<CosmologicalParameters> cosmology{};

  Keys keys() {
    Keys keys;
    const Keys::Table ic = keys.table("ic");
    ic.add("file", recipe.file, "The file to write.").required();
    ic.add("particles_per_side", recipe.particles_per_side, {4, kMaxParticlesPerSide},
           "n, the side of the lattice.")
        .required();
    ic.add("redshift", recipe.redshift, {0, 1e4}, "The redshift of the start.").required();
    ic.add("seed", recipe.seed, kNotNegative, "The seed of the random field.");
    ic.add("order", recipe.order, {1, 2},
           "The order of the Lagrangian perturbation theory; 1 is the Zel'dovich approximation.");
    ic.add_choice("amplitudes", recipe.fixed_amplitudes, std::array{"gaussian", "fixed"},
                  "Fixed ones give each mode exactly its mean power.");
    ic.add_choice("phases", recipe.phases, kPhaseNames,
                  "The two members of a pair have opposite fields.");
    ic.add("max_mode", recipe.max_mode, {1, kMaxMesh},
           "K, the largest wave number along an axis, in units of 2π/L.")
        .by_default("(n − 1)/2, rounded down");
    ic.add("mesh", recipe.mesh, {4, kMaxMesh},
           "The side of the even mesh on which the second-order source is formed.")
        .by_default("the smallest fast size above 3K");
    ic.add("overwrite", recipe.overwrite,
           "Whether to replace an earlier IC and its evidence. No other file is replaced.")
        .used_if([] { return false; });  // It has no effect on the IC.
    keys.table("units").add_choice(
        "length", unit, kLengthUnitNames,
        "The unit of `box.size` and `zoom.centre`. Code units are refused.");
    keys.table("box").add("size", recipe.box, {1e-6, 1e9}, "L, the side of the cube.").required();
    declare_cosmology(keys, cosmology);
    keys.table("cosmology", "The universe is flat, without radiation.");
    keys.table("gas").add("temperature", recipe.gas_temperature, {0, 1e10, true},
                          "In kelvin. With it, the matter is split into gas and dark matter.");
    declare_spectrum(keys, recipe.spectrum);
    declare_zoom(keys, recipe);
    return keys;
  }
};

}  // namespace

Recipe read_recipe(const std::filesystem::path& file, const std::vector<std::string>& overrides) {
  RecipeFile given{};
  const Keys keys = given.keys();
  const Settings settings(file, overrides, keys.names());
  keys.read(settings);
  Recipe& recipe = given.recipe;
  if (given.unit == LengthUnit::kCode)
    throw InputError("units.length: a cosmological IC needs physical units");
  if (settings.has("gas")) required(recipe.gas_temperature, "gas.temperature");
  recipe.cosmology = required(given.cosmology, "[cosmology]");

  const double kpc_per_unit = given.unit == LengthUnit::kMpc ? kKpcPerMpc : 1;
  recipe.box *= kpc_per_unit;
  if (recipe.zoom) recipe.zoom->kpc_per_unit = kpc_per_unit;
  if (recipe.zoom && recipe.zoom->centre) {
    for (double& coordinate : *recipe.zoom->centre) coordinate *= kpc_per_unit;
  }
  return recipe;
}

nlohmann::ordered_json recipe_json(const Recipe& recipe) {
  return RecipeFile{recipe, LengthUnit::kKpc, recipe.cosmology}.keys().json();
}

std::string recipe_manual() { return RecipeFile{}.keys().manual(false); }

}  // namespace parallax::ic
