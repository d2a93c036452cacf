#include "engine/app/run_config.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <functional>

#include "base/settings.hpp"

namespace parallax {
namespace {

constexpr std::size_t kMaxOutputs = 100000;

std::vector<std::string_view> known_keys() {
  std::vector<std::string_view> keys{"ic.file",
                                     "ic.expected_sha256",
                                     "ic.expected_state",
                                     "units.length",
                                     "box.size",
                                     "box.periodic",
                                     "cosmology.omega_m",
                                     "cosmology.omega_b",
                                     "cosmology.h",
                                     "gravity.method",
                                     "gravity.mesh",
                                     "gravity.cut",
                                     "gravity.softening",
                                     "gravity.tolerance",
                                     "gravity.max_physical_softening",
                                     "gravity.deconvolve",
                                     "time.start",
                                     "time.end",
                                     "time.max_step",
                                     "time.accuracy",
                                     "time.global_step",
                                     "output.dir",
                                     "output.times",
                                     "output.extra_fields",
                                     "output.overwrite",
                                     "output.energy_every",
                                     "run.exact",
                                     "run.checkpoint_seconds",
                                     "run.checkpoints",
                                     "run.wall_seconds",
                                     "run.last_step",
                                     "trace.hashes",
                                     "trace.dumps",
                                     "run.memory_imbalance"};
  keys.insert(keys.end(), kAnalysisKeys.begin(), kAnalysisKeys.end());
  keys.insert(keys.end(), kInputKeys.begin(), kInputKeys.end());
  keys.insert(keys.end(), kGasInputKeys.begin(), kGasInputKeys.end());
  keys.insert(keys.end(), kHydroKeys.begin(), kHydroKeys.end());
  keys.insert(keys.end(), kConductionKeys.begin(), kConductionKeys.end());
  std::ranges::copy(subgrid_keys(), std::back_inserter(keys));
  return keys;
}

std::optional<std::string> read_hash(const Settings& settings, std::string_view key) {
  if (!settings.has(key)) return {};
  std::string hash = *settings.text(key);
  for (char& digit : hash)
    digit = static_cast<char>(std::tolower(static_cast<unsigned char>(digit)));
  if (hash.size() != 64 || hash.find_first_not_of("0123456789abcdef") != std::string::npos) {
    throw InputError("{} must be 64 hexadecimal digits, not \"{}\"", key, hash);
  }
  return hash;
}

std::vector<double> read_per_type(const Settings& settings, std::string_view key) {
  std::vector<double> values = settings.numbers(key, kNotNegative);
  if (values.size() > kParticleTypes) {
    throw InputError("{} has {} values, but there are {} particle types", key, values.size(),
                     kParticleTypes);
  }
  return values;
}

GravityConfig read_gravity(const Settings& settings) {
  GravityConfig gravity;
  const auto method =
      settings.choice("gravity.method", {kGravityMethodNames.begin(), kGravityMethodNames.end()});
  const bool open = settings.flag("box.periodic") == false;
  gravity.method = method ? static_cast<GravityMethod>(*method)
                          : (open ? GravityMethod::kTree : GravityMethod::kTreePm);
  gravity.mesh =
      static_cast<int>(settings.integer("gravity.mesh", {kMinMesh, kMaxMesh}).value_or(0));
  const auto cut = settings.integer("gravity.cut", {kShortestCut, kLongestCut});
  if (cut && gravity.method != GravityMethod::kTreePm)
    throw InputError("gravity.cut needs gravity.method = \"treepm\"");
  gravity.cut = static_cast<int>(cut.value_or(kDefaultCut));
  gravity.softening = read_per_type(settings, "gravity.softening");
  gravity.max_physical_softening = read_per_type(settings, "gravity.max_physical_softening");
  gravity.tolerance = settings.number("gravity.tolerance", {0, 1})
                          .value_or(default_tolerance(gravity.method, gravity.cut));
  gravity.deconvolve = settings.flag("gravity.deconvolve").value_or(gravity.deconvolve);
  if (gravity.uses_tree() && gravity.softening.empty()) {
    throw InputError("gravity.softening is required");
  }
  if (!gravity.deconvolve && gravity.method == GravityMethod::kTreePm) {
    throw InputError("gravity.deconvolve = false needs gravity.method = \"pm\"");
  }
  return gravity;
}

bool read_periodic(const Settings& settings, const GravityConfig& gravity) {
  const bool open_tree = gravity.method == GravityMethod::kTree;
  const bool periodic = settings.flag("box.periodic").value_or(!open_tree);
  if (periodic && open_tree) {
    throw InputError("gravity.method = \"tree\" has open boundaries, but box.periodic is true");
  }
  if (!periodic && gravity.uses_mesh()) {
    throw InputError("a mesh needs box.periodic = true; gravity.method = \"tree\" is open");
  }
  return periodic;
}

TimeConfig read_time(const Settings& settings, Range times) {
  return {.start = settings.number("time.start", times),
          .end = required(settings.number("time.end", times), "time.end"),
          .max_step = settings.number("time.max_step", kPositive),
          .accuracy = settings.number("time.accuracy", kPositive).value_or(TimeConfig{}.accuracy),
          .global_step = settings.flag("time.global_step").value_or(false)};
}

OutputConfig read_output(const Settings& settings, Range times) {
  const std::vector<int> extras =
      settings.choices("output.extra_fields", {"Acceleration", "MagneticDivergence"});
  OutputConfig output{
      .dir = *settings.path("output.dir", "out"),
      .times = settings.numbers("output.times", times),
      .acceleration = std::ranges::count(extras, 0) > 0,
      .magnetic_divergence = std::ranges::count(extras, 1) > 0,
      .overwrite = settings.flag("output.overwrite").value_or(false),
      .energy_every = static_cast<int>(
          settings.integer("output.energy_every", {1, 1e9}).value_or(OutputConfig{}.energy_every))};
  if (output.times.size() > kMaxOutputs) {
    throw InputError("output.times has {} values; the limit is {}", output.times.size(),
                     kMaxOutputs);
  }
  const auto disorder = std::ranges::adjacent_find(output.times, std::greater_equal());
  if (disorder != output.times.end()) {
    throw InputError("output.times must increase, but {} follows {}", disorder[1], disorder[0]);
  }
  return output;
}

CheckpointConfig read_checkpoints(const Settings& settings) {
  CheckpointConfig config;
  config.enabled = settings.flag("run.checkpoints").value_or(config.enabled);
  config.interval_seconds =
      settings.number("run.checkpoint_seconds", kNotNegative).value_or(config.interval_seconds);
  config.wall_seconds = settings.number("run.wall_seconds", kPositive);
  if (config.wall_seconds && !config.enabled)
    throw InputError("run.wall_seconds needs run.checkpoints = true");
  config.last_step = settings.integer("run.last_step", {0, 1e15});
  if (config.last_step && !config.enabled)
    throw InputError("run.last_step needs run.checkpoints = true");
  return config;
}

std::vector<std::pair<std::string, std::string>> physics_of(const RunConfig& config) {
  const auto list = [](const auto& values) {
    return values.empty() ? std::string("unset") : fmt::format("{}", fmt::join(values, ", "));
  };
  const auto text = [](const auto& value) { return fmt::format("{}", value); };
  const auto maybe = [&](const auto& value) { return value ? text(*value) : "unset"; };
  const auto cosmic = [&](double CosmologicalParameters::* member) {
    return config.cosmology ? text(*config.cosmology.*member) : "unset";
  };
  const GravityConfig& gravity = config.gravity;
  const HydroConfig& hydro = config.hydro;
  std::vector<std::pair<std::string, std::string>> physics{
      {"ic.expected_sha256", maybe(config.ic_pins.sha256)},
      {"ic.expected_state", maybe(config.ic_pins.state)},
      {"units.length", config.length_unit
                           ? text(kLengthUnitNames[static_cast<int>(*config.length_unit)])
                           : "unset"},
      {"box.size", config.box ? list(*config.box) : "unset"},
      {"cosmology.omega_m", cosmic(&CosmologicalParameters::omega_m)},
      {"cosmology.omega_b", cosmic(&CosmologicalParameters::omega_b)},
      {"cosmology.h", cosmic(&CosmologicalParameters::h)},
      {"gravity.method", text(kGravityMethodNames[static_cast<int>(gravity.method)])},
      {"box.periodic", text(config.periodic)},
      {"gravity.mesh", gravity.mesh > 0 ? text(gravity.mesh) : "unset"},
      {"gravity.cut", text(gravity.cut)},
      {"gravity.softening", list(gravity.softening)},
      {"gravity.max_physical_softening", list(gravity.max_physical_softening)},
      {"gravity.tolerance", text(gravity.tolerance)},
      {"gravity.deconvolve", text(gravity.deconvolve)},
      {"time.start", maybe(config.time.start)},
      {"time.max_step", maybe(config.time.max_step)},
      {"time.accuracy", text(config.time.accuracy)},
      {"time.global_step", text(config.time.global_step)},
      {"hydro.mhd", text(hydro.mhd)},
      {"hydro.kernel", text(hydro.facts().name)},
      {"hydro.initial_temperature", maybe(hydro.initial_temperature)},
      {"hydro.initial_field", hydro.initial_field ? list(*hydro.initial_field) : "unset"},
      {"conduction.spitzer_fraction", text(config.conduction.spitzer_fraction)},
      {"conduction.conductivity", text(config.conduction.conductivity)},
      {"conduction.saturation", text(config.conduction.saturation)},
      {"conduction.tolerance", text(config.conduction.tolerance)}};
  for (const auto& [name, value] : hydro.numbers())
    physics.emplace_back("hydro." + name, text(value));
  return physics;
}

}  // namespace

std::vector<std::string_view> keys_of_analysis() {
  std::vector<std::string_view> keys{"output.file",       "output.overwrite", "units.length",
                                     "box.size",          "box.periodic",     "cosmology.omega_m",
                                     "cosmology.omega_b", "cosmology.h",      "gravity.softening"};
  keys.insert(keys.end(), kAnalysisKeys.begin(), kAnalysisKeys.end());
  keys.insert(keys.end(), kInputKeys.begin(), kInputKeys.end());
  return keys;
}

RunConfig read_run_config(const std::filesystem::path& file,
                          const std::vector<std::string>& overrides) {
  const Settings settings(file, overrides, known_keys());
  RunConfig config;
  config.file = std::filesystem::absolute(file);
  config.ic_file = required(settings.path("ic.file"), "ic.file");
  config.ic_pins = {read_hash(settings, "ic.expected_sha256"),
                    read_hash(settings, "ic.expected_state")};
  config.length_unit = read_length_unit(settings);
  config.box = read_box_sides(settings);
  config.cosmology = read_cosmology(settings);
  config.input = read_input(settings);
  config.gravity = read_gravity(settings);
  config.periodic = read_periodic(settings, config.gravity);
  config.hydro = read_hydro(settings);
  config.conduction = read_conduction(settings);
  config.subgrid = read_subgrid(settings);
  const Range times = config.cosmology ? Range{1e-6, 1e6} : Range{};
  config.time = read_time(settings, times);
  config.output = read_output(settings, times);
  config.checkpoints = read_checkpoints(settings);
  config.analysis = read_analysis(settings);
  config.memory_imbalance =
      settings.number("run.memory_imbalance", {1.1}).value_or(config.memory_imbalance);
  config.physics = physics_of(config);
  config.exact = settings.flag("run.exact").value_or(false);
  config.trace = {
      settings.flag("trace.hashes").value_or(false),
      static_cast<TraceDumps>(
          settings.choice("trace.dumps", {kTraceDumpNames.begin(), kTraceDumpNames.end()})
              .value_or(0))};
  if (config.output.magnetic_divergence && !config.hydro.mhd)
    throw InputError("output.extra_fields: MagneticDivergence needs hydro.mhd = true");
  return config;
}

}  // namespace parallax
