#include "engine/ic/evidence.hpp"

#include <nlohmann/json.hpp>

#include "base/version.hpp"
#include "engine/exec/real_transforms.hpp"

namespace parallax::ic {
namespace {

using Json = nlohmann::ordered_json;

constexpr int kEvidenceFormatVersion = 1;

/// With the keys of a recipe file.
Json describe(const Recipe& recipe, const LinearSpectrum& spectrum) {
  const auto& [omega_m, omega_b, h] = recipe.cosmology;
  Json tables = {{"ic",
                  {{"file", recipe.file.string()},
                   {"particles_per_side", recipe.particles_per_side},
                   {"redshift", recipe.redshift},
                   {"seed", recipe.seed},
                   {"order", recipe.order},
                   {"amplitudes", recipe.fixed_amplitudes ? "fixed" : "gaussian"},
                   {"phases", kPhaseNames[static_cast<int>(recipe.phases)]},
                   {"max_mode", recipe.max_mode},
                   {"mesh", recipe.mesh}}},
                 {"units", {{"length", "kpc/h"}}},
                 {"box", {{"size", recipe.box}}},
                 {"cosmology", {{"omega_m", omega_m}, {"omega_b", omega_b}, {"h", h}}}};
  if (recipe.gas_temperature) tables["gas"]["temperature"] = *recipe.gas_temperature;
  Json& source = tables["spectrum"];
  if (spectrum.table()) {
    source = {{"file", recipe.spectrum.file->string()}, {"redshift", spectrum.table()->redshift}};
  } else {
    source["n_s"] = recipe.spectrum.n_s;
  }
  if (recipe.spectrum.sigma8) source["sigma8"] = *recipe.spectrum.sigma8;
  return tables;
}

Json describe(const LinearSpectrum& spectrum) {
  const auto& table = spectrum.table();
  if (!table) return {{"source", "eisenstein_hu"}, {"sigma8", spectrum.sigma8()}};
  return {{"source", "table"},
          {"sha256", table->sha256},
          {"sigma8_of_table", table->sigma8},
          {"sigma8", spectrum.sigma8()}};
}

Json describe_build() {
  const exec::DeviceInfo device = exec::open_device();
  return {{"version", kVersion},
          {"commit", kCommit},
          {"compiler", PARALLAX_COMPILER},
          {"flags", PARALLAX_FLAGS},
          {"fft", exec::transforms_name()},
          {"backend", device.backend},
          {"device", device.name}};
}

}  // namespace

std::filesystem::path evidence_path(const std::filesystem::path& ic_file) {
  return ic_file.string() + ".evidence.json";
}

std::string evidence(const Recipe& recipe, const LinearSpectrum& spectrum, const Product& product) {
  Json power = Json::array();
  for (const auto& [species, per_side, particles, check] : product.parts) {
    power.push_back({{"type", species.type},
                     {"per_side", per_side},
                     {"particles", particles},
                     {"first_id", species.first_id},
                     {"k", check.k},
                     {"modes", check.modes},
                     {"wanted", check.wanted},
                     {"drawn", check.drawn},
                     {"measured", check.measured}});
  }
  Json all = {{"format_version", kEvidenceFormatVersion},
              {"sha256", product.file_sha256},
              {"state", product.state_hash},
              {"particles", product.particles},
              {"recipe", describe(recipe, spectrum)},
              {"build", describe_build()},
              {"spectrum", describe(spectrum)},
              {"power", power}};
  if (const auto& halo = product.halo) {
    all["recipe"]["zoom"] = {{"centre", halo->centre},
                             {"levels", recipe.zoom->levels},
                             {"redshift", recipe.zoom->redshift},
                             {"radius", recipe.zoom->radius},
                             {"outer_per_side", recipe.zoom->outer_per_side}};
    all["halo"] = {{"centre", halo->centre},
                   {"m200", halo->mass},
                   {"r200", halo->radius},
                   {"traced", halo->origins.numbers.size()}};
  }
  return all.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace parallax::ic
