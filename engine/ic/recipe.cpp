#include "engine/ic/recipe.hpp"

#include "base/settings.hpp"
#include "base/units.hpp"
#include "engine/app/run_config.hpp"

namespace parallax::ic {
namespace {

SpectrumSource read_spectrum(const Settings& settings) {
  SpectrumSource source{.file = settings.path("spectrum.file"),
                        .redshift = settings.number("spectrum.redshift", {0, 1e4}),
                        .sigma8 = settings.number("spectrum.sigma8", {0, 10, true})};
  if (source.file) {
    if (settings.has("spectrum.n_s"))
      throw InputError("spectrum.n_s cannot change a spectrum.file");
    return source;
  }
  if (source.redshift) throw InputError("spectrum.redshift needs a spectrum.file");
  if (!source.sigma8)
    throw InputError("spectrum.sigma8 and spectrum.n_s, or spectrum.file, are required");
  source.n_s = required(settings.number("spectrum.n_s", {0, 2}), "spectrum.n_s");
  return source;
}

std::optional<double> read_gas_temperature(const Settings& settings) {
  if (!settings.has("gas")) return {};
  return required(settings.number("gas.temperature", {0, 1e10, true}), "gas.temperature");
}

double read_kpc_per_unit(const Settings& settings) {
  const std::optional<LengthUnit> unit = read_length_unit(settings);
  if (unit == LengthUnit::kCode)
    throw InputError("units.length: a cosmological IC needs physical units");
  return unit == LengthUnit::kMpc ? kKpcPerMpc : 1;
}

double read_box(const Settings& settings) {
  return read_kpc_per_unit(settings) *
         required(settings.number("box.size", {1e-6, 1e9}), "box.size");
}

std::optional<Zoom> read_zoom(const Settings& settings) {
  if (!settings.has("zoom")) return {};
  Zoom zoom;
  zoom.kpc_per_unit = read_kpc_per_unit(settings);
  zoom.levels = static_cast<int>(required(settings.integer("zoom.levels", {1, 9}), "zoom.levels"));
  zoom.redshift = settings.number("zoom.redshift", kNotNegative).value_or(zoom.redshift);
  if (zoom.redshift >= settings.number("ic.redshift"))
    throw InputError("zoom.redshift ({}) must be below ic.redshift", zoom.redshift);
  zoom.radius = settings.number("zoom.radius", {1, 100}).value_or(zoom.radius);
  zoom.outer_per_side = static_cast<int>(
      settings.integer("zoom.outer_per_side", {4, kMaxParticlesPerSide}).value_or(0));
  if (!settings.has("zoom.centre")) return zoom;
  const std::vector<double> centre =
      settings.numbers("zoom.centre", {0, *settings.number("box.size")});
  if (centre.size() != 3)
    throw InputError("zoom.centre must be three numbers, not {}", centre.size());
  const double unit = zoom.kpc_per_unit;
  zoom.centre = {centre[0] * unit, centre[1] * unit, centre[2] * unit};
  return zoom;
}

}  // namespace

Recipe read_recipe(const std::filesystem::path& file, const std::vector<std::string>& overrides) {
  const Settings settings(file, overrides,
                          {"ic.file",
                           "ic.overwrite",
                           "ic.particles_per_side",
                           "ic.redshift",
                           "ic.seed",
                           "ic.order",
                           "ic.amplitudes",
                           "ic.phases",
                           "ic.max_mode",
                           "ic.mesh",
                           "gas.temperature",
                           "units.length",
                           "box.size",
                           "cosmology.omega_m",
                           "cosmology.omega_b",
                           "cosmology.h",
                           "spectrum.file",
                           "spectrum.redshift",
                           "spectrum.sigma8",
                           "spectrum.n_s",
                           "zoom.centre",
                           "zoom.levels",
                           "zoom.redshift",
                           "zoom.radius",
                           "zoom.outer_per_side"});
  return {.file = required(settings.path("ic.file"), "ic.file"),
          .overwrite = settings.flag("ic.overwrite").value_or(false),
          .particles_per_side = static_cast<int>(
              required(settings.integer("ic.particles_per_side", {4, kMaxParticlesPerSide}),
                       "ic.particles_per_side")),
          .box = read_box(settings),
          .redshift = required(settings.number("ic.redshift", {0, 1e4}), "ic.redshift"),
          .seed = static_cast<std::uint64_t>(settings.integer("ic.seed", kNotNegative).value_or(1)),
          .order = static_cast<int>(settings.integer("ic.order", {1, 2}).value_or(2)),
          .fixed_amplitudes = settings.choice("ic.amplitudes", {"gaussian", "fixed"}) == 1,
          .phases = static_cast<Phases>(
              settings.choice("ic.phases", {kPhaseNames.begin(), kPhaseNames.end()}).value_or(0)),
          .max_mode = static_cast<int>(settings.integer("ic.max_mode", {1, kMaxMesh}).value_or(0)),
          .mesh = static_cast<int>(settings.integer("ic.mesh", {4, kMaxMesh}).value_or(0)),
          .gas_temperature = read_gas_temperature(settings),
          .cosmology = required(read_cosmology(settings), "[cosmology]"),
          .spectrum = read_spectrum(settings),
          .zoom = read_zoom(settings)};
}

}  // namespace parallax::ic
