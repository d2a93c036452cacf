#include "engine/app/input_header.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "base/errors.hpp"
#include "base/log.hpp"

namespace parallax::run {
namespace {

using snapshot::Header;
using snapshot::Topic;

/// Densities that were typed with three digits add up to 1 within this.
constexpr double kTypedOmegas = 1e-3;

bool differs(double stated, double configured) {
  return std::abs(stated - configured) > 1e-6 * std::abs(configured);
}

void note_override(std::string_view key, std::optional<double> stated, double configured) {
  if (stated && differs(*stated, configured))
    logging::warn("the file has {} = {}; the configuration's {} is used", key, *stated, configured);
}

void settle_box(const RunConfig& config, const Header& header) {
  if (!config.box && config.periodic)
    header.require_certain(Topic::kBox, "correct it, or set box.size");
  if (config.box && std::ranges::max(header.box) > 0 &&
      !std::ranges::equal(header.box, *config.box, std::not_fn(differs))) {
    logging::warn("the file's box is {}; the configuration's {} is used",
                  fmt::join(header.box, " x "), fmt::join(*config.box, " x "));
  }
  if (header.periodic.value_or(config.periodic) == config.periodic) return;
  if (config.periodic && !config.input.gives("box.periodic")) {
    throw InputError(
        "the file is of an open system: set box.periodic = false, or true to make it periodic");
  }
  logging::warn("the file's system is {}; the configuration makes it {}",
                config.periodic ? "open" : "periodic", config.periodic ? "periodic" : "open");
}

void settle_expansion(const RunConfig& config, Header& header) {
  if (!config.time.start)
    header.require_certain(Topic::kEpoch, "correct it, or for a run set time.start");
  if (config.time.start && header.time != 0)
    note_override("the time", header.time, *config.time.start);
  if (!config.cosmology) return;
  if (header.expands == false) {
    if (!config.time.start) {
      throw InputError(
          "the file is of a system that does not expand, so its Time is no scale factor: leave "
          "[cosmology] out, or for a run set time.start");
    }
    logging::warn("the file's system does not expand; the configuration makes it do so");
    header.h.reset();
    header.universe = {};
    header.conventions.energy_a = 0;
  }
  const auto& [omega_m, omega_b, h] = *config.cosmology;
  note_override("h", header.h, h);
  note_override("omega_m", header.universe.omega_m, omega_m);
  if (header.universe.omega_b > 0) note_override("omega_b", header.universe.omega_b, omega_b);
  if (header.doubts.contains(Topic::kCosmology))
    logging::warn("the file: {}; the configuration's is used", header.doubts.at(Topic::kCosmology));
  header.expands = true;
  header.time = config.time.start.value_or(header.time);
  if (!header.h && h > 0) header.h = h;
}

void settle_gas(const RunConfig& config, Header& header) {
  if (!config.input.entropy) header.require_certain(Topic::kEntropy, "set ic.entropy");
  if (header.entropy && config.input.entropy == false)
    logging::warn("the file's flag says that it holds entropies; ic.entropy overrides that");
  header.entropy = config.input.entropy.value_or(header.entropy);
  if (!config.input.gives("hydro.gamma")) header.require_certain(Topic::kGamma, "set hydro.gamma");
  if (header.gamma && differs(*header.gamma, config.hydro.gamma) &&
      !config.input.gives("hydro.gamma")) {
    throw InputError("the file's gas has gamma = {}: set hydro.gamma, to that or to another",
                     *header.gamma);
  }
  note_override("gamma", header.gamma, config.hydro.gamma);
  header.gamma = header.gamma.value_or(config.hydro.gamma);
}

}  // namespace

void settle_header(const RunConfig& config, Header& header) {
  if (config.input.gadget_conventions) header.conventions = {};
  if (config.code_units() && header.units && !header.code_units()) {
    logging::warn("the file's units are left aside: units.length = \"code\" makes G = mu0 = 1");
    header.gravity_constant = 1;
  }
  settle_box(config, header);
  settle_expansion(config, header);
}

void require_known_universe(const RunConfig& config, const Header& header) {
  const snapshot::Universe& universe = header.universe;
  const double flat = 1 - config.cosmology->omega_m;
  // If radiation or neutrinos make the universe flat, they are reported, and omega_lambda is not.
  const double lambda =
      std::abs(universe.curvature()) > kTypedOmegas ? *universe.omega_lambda : flat;
  std::vector<std::string> stated, keys;
  for (const auto& [name, value, only] : {std::tuple("omega_lambda", lambda, flat),
                                          {"omega_r", universe.omega_r, 0},
                                          {"omega_nu", universe.omega_nu, 0},
                                          {"w0", universe.w0, -1},
                                          {"wa", universe.wa, 0}}) {
    if (value == only) continue;
    if (config.input.gives(fmt::format("cosmology.{}", name))) {
      note_override(name, value, only);
    } else {
      stated.push_back(fmt::format("{} = {:g}", name, value));
      keys.push_back(fmt::format("cosmology.{} = {:.10g}", name, only));
    }
  }
  if (stated.empty()) return;
  throw InputError(
      "the file's universe has {}, and the engine's is flat, with matter and a cosmological "
      "constant alone. To use that all the same, set {}",
      fmt::join(stated, ", "), fmt::join(keys, ", "));
}

void require_known_gravity(const RunConfig& config, const Header& header) {
  const double constant = header.gravity_constant.value_or(0);
  if (constant == 0 || constant == 1) return;
  if (!config.code_units()) {
    throw InputError(
        "the file has G = {}, which is neither 1 nor that of its units. To take G = 1 all the "
        "same, set units.length = \"code\"",
        constant);
  }
  note_override("G", constant, 1);
}

void require_plain_matter(const Header& header) {
  if (header.dimensions.value_or(3) != 3)
    throw InputError("the file has {} dimensions, and the engine three", *header.dimensions);
  if (!header.distortion.empty()) throw InputError("{}", header.distortion);
}

void settle_header_for_run(const RunConfig& config, bool has_gas, Header& header) {
  require_plain_matter(header);
  if (!config.cosmology && header.expands == true) {
    if (!config.time.start) {
      throw InputError(
          "the file is of a universe that expands, so its Time is a scale factor: add [cosmology], "
          "or set time.start for a run without expansion");
    }
    logging::warn("the file's universe expands; the configuration has no cosmology");
  }
  settle_header(config, header);
  if (config.cosmology) require_known_universe(config, header);
  if (config.gravity.method != GravityMethod::kNone) require_known_gravity(config, header);
  if (has_gas) settle_gas(config, header);
  for (const std::string& remark : header.remarks) logging::warn("the file: {}", remark);
}

}  // namespace parallax::run
