#include "engine/app/run_record.hpp"

#include <fmt/core.h>
#include <gsl/gsl_version.h>
#include <openssl/opensslv.h>
#include <sys/utsname.h>

#include <fstream>

#include "base/io/sha256.hpp"
#include "base/log.hpp"
#include "base/version.hpp"
#include "engine/domain/route.hpp"
#include "engine/exec/real_transforms.hpp"

namespace parallax::run {
namespace {

using Json = nlohmann::ordered_json;

constexpr int kRunFormatVersion = 1;

Json describe(const HydroConfig& config) {
  Json table = {{"mhd", config.mhd}, {"kernel", config.facts().name}};
  for (const auto& [name, value] : config.numbers()) table[name] = value;
  if (config.initial_temperature) table["initial_temperature"] = *config.initial_temperature;
  if (config.initial_field) table["initial_field"] = *config.initial_field;
  return table;
}

Json describe(const ConductionConfig& config) {
  return {{"spitzer_fraction", config.spitzer_fraction},
          {"saturation", config.saturation},
          {"conductivity", config.conductivity},
          {"tolerance", config.tolerance},
          {"max_iterations", config.max_iterations}};
}

void add_tables(const SubgridConfig& config, Json& tables) {
  if (!config.enabled()) return;
  for (const auto& [key, given] : config.values()) {
    const std::string table(key.substr(0, key.find('.')));
    const std::string name(key.substr(table.size() + 1));
    const auto add = [&]<class T>(const T& value) {
      if constexpr (!std::is_same_v<T, TableFile>) {
        tables[table][name] = value;
      } else if (value) {
        tables[table][name] = value->string();
      }
    };
    std::visit(add, given);
  }
}

Json describe(const RunConfig& config) {
  const GravityConfig& gravity = config.gravity;
  Json tables = {{"ic", {{"file", config.ic_file.string()}}},
                 {"units", {{"length", kLengthUnitNames[static_cast<int>(*config.length_unit)]}}},
                 {"box", {{"size", *config.box}, {"periodic", config.periodic}}},
                 {"gravity", {{"method", kGravityMethodNames[static_cast<int>(gravity.method)]}}},
                 {"time",
                  {{"start", *config.time.start},
                   {"end", config.time.end},
                   {"max_step", *config.time.max_step},
                   {"accuracy", config.time.accuracy},
                   {"global_step", config.time.global_step}}},
                 {"output",
                  {{"dir", config.output.dir.string()},
                   {"times", config.output.times},
                   {"extra_fields", Json::array()},
                   {"overwrite", config.output.overwrite},
                   {"energy_every", config.output.energy_every}}}};
  if (config.ic_pins.sha256) tables["ic"]["expected_sha256"] = *config.ic_pins.sha256;
  if (config.ic_pins.state) tables["ic"]["expected_state"] = *config.ic_pins.state;
  if (config.input.entropy) tables["ic"]["entropy"] = *config.input.entropy;
  if (config.input.gauss) tables["units"]["magnetic_field"] = *config.input.gauss;
  if (config.input.gadget_conventions) tables["units"]["gadget_conventions"] = true;
  if (config.output.acceleration) tables["output"]["extra_fields"].push_back("Acceleration");
  if (config.output.magnetic_divergence)
    tables["output"]["extra_fields"].push_back("MagneticDivergence");
  tables["hydro"] = describe(config.hydro);
  if (config.conduction.enabled()) tables["conduction"] = describe(config.conduction);
  add_tables(config.subgrid, tables);
  if (const auto& cosmology = config.cosmology) {
    tables["cosmology"] = {
        {"omega_m", cosmology->omega_m}, {"omega_b", cosmology->omega_b}, {"h", cosmology->h}};
  }
  tables["run"] = {{"exact", config.exact},
                   {"checkpoints", config.checkpoints.enabled},
                   {"checkpoint_seconds", config.checkpoints.interval_seconds},
                   {"memory_imbalance", config.memory_imbalance}};
  if (config.checkpoints.wall_seconds)
    tables["run"]["wall_seconds"] = *config.checkpoints.wall_seconds;
  Json& forces = tables["gravity"];
  if (gravity.uses_mesh()) forces["mesh"] = gravity.mesh;
  if (gravity.method == GravityMethod::kTreePm) forces["cut"] = gravity.cut;
  if (gravity.method == GravityMethod::kPm) forces["deconvolve"] = gravity.deconvolve;
  if (gravity.uses_tree()) {
    forces["softening"] = gravity.softening;
    forces["tolerance"] = gravity.tolerance;
  }
  if (!gravity.max_physical_softening.empty())
    forces["max_physical_softening"] = gravity.max_physical_softening;
  return tables;
}

Json describe(const AnalysisConfig& config) {
  Json table = {{"products", Json::array()}};
  for (const Product product : config.products)
    table["products"].push_back(kProductNames[static_cast<int>(product)]);
  if (config.products.empty()) return table;
  table.update({{"mesh", config.mesh}, {"pixels", config.pixels}, {"axis", config.axis}});
  if (!config.wants(Product::kGroups)) return table;
  table.update({{"linking_length", *config.linking_length},
                {"linking_types", config.linking_types},
                {"min_members", config.min_members},
                {"profiles", config.profiles}});
  return table;
}

Json describe(const Timers::Node& node) {
  Json children = Json::array();
  for (const Timers::Node& child : node.children) children.push_back(describe(child));
  return {{"name", node.name},
          {"seconds", node.seconds},
          {"calls", node.calls},
          {"children", children}};
}

std::string cpu_model(const utsname& system) {
  std::ifstream info("/proc/cpuinfo");
  for (std::string line; std::getline(info, line);) {
    if (line.starts_with("model name")) return line.substr(line.find(':') + 2);
  }
  return system.machine;
}

Json provenance(const Problem& problem, const exec::DeviceInfo& device) {
  utsname system{};
  uname(&system);
  unsigned major = 0, minor = 0, patch = 0;
  H5get_libversion(&major, &minor, &patch);
  Json inputs = Json::array();
  for (const auto& path : problem.inputs) {
    if (domain::leads()) inputs.push_back({{"path", path.string()}, {"sha256", io::sha256(path)}});
  }
  return {{"version", kVersion},
          {"commit", kCommit},
          {"compiler", PARALLAX_COMPILER},
          {"flags", PARALLAX_FLAGS},
          {"libraries",
           {{"HDF5", fmt::format("{}.{}.{}", major, minor, patch)},
            {"GSL", gsl_version},
            {"OpenSSL", OPENSSL_VERSION_STR},
            {"MPI", domain::place().library},
            {"FFT", exec::transforms_name()}}},
          {"host", system.nodename},
          {"cpu", cpu_model(system)},
          {"backend", device.backend},
          {"device", {{"kind", device.kind}, {"name", device.name}}},
          {"ranks", domain::ranks()},
          {"gpu_aware_mpi", exec::kOffloads && domain::place().reads_device_memory},
          {"threads", device.threads},
          {"inputs", inputs}};
}

// Not getrusage's, which starts from that of the program that launched this one.
std::int64_t peak_resident_bytes() {
  std::ifstream status("/proc/self/status");
  std::int64_t kibibytes = 0;
  for (std::string word; status >> word;) {
    if (word == "VmHWM:") status >> kibibytes;
  }
  return kibibytes * 1024;
}

Json counters_of_this_rank() {
  const exec::Counters& device = exec::counters();
  return {{"launches", device.launches},
          {"bytes_to_device", device.bytes_to_device},
          {"bytes_from_device", device.bytes_from_device},
          {"bytes_between_ranks", domain::traffic().bytes_sent},
          {"peak_memory_bytes", peak_resident_bytes()},
          {"peak_device_bytes", device.peak_device_bytes}};
}

Json describe_this_rank(const Simulation& simulation, const exec::DeviceInfo& device) {
  utsname system{};
  uname(&system);
  Json stages = Json::array();
  for (const Effort::Stage& stage : simulation.effort().stages) {
    stages.push_back({{"name", Simulation::stages()[stages.size()].name},
                      {"seconds", stage.seconds},
                      {"wait_seconds", stage.wait_seconds},
                      {"bytes_sent", stage.bytes_sent},
                      {"bytes_from_device", stage.bytes_from_device}});
  }
  return {{"host", system.nodename},
          {"device", device.number},
          {"particles", simulation.own_particles()},
          {"work", simulation.effort().work},
          {"counters", counters_of_this_rank()},
          {"stages", stages}};
}

/// A restart does not read the IC again, and what was said of it still holds.
void repeat_warnings_of(const std::filesystem::path& record) {
  const Json earlier = Json::parse(std::ifstream(record), nullptr, false);
  if (!earlier.contains("warnings")) return;
  for (const Json& warning : earlier["warnings"]) {
    if (warning.is_string()) logging::write_warning(warning.get<std::string>());
  }
}

}  // namespace

RunRecord::RunRecord(const Problem& problem, const exec::DeviceInfo& device)
    : config_(describe(problem.config)),
      provenance_(provenance(problem, device)),
      device_(device),
      particles_(problem.census.count()) {}

void RunRecord::count(const StepSummary& summary) {
  steps_ = summary.step;
  particle_updates_ += summary.active;
  interactions_ += summary.interactions;
}

void RunRecord::survey(const Simulation& simulation) {
  const std::string own =
      describe_this_rank(simulation, device_).dump(-1, ' ', false, Json::error_handler_t::replace) +
      ',';
  const std::vector<char> all = domain::gathered(std::vector(own.begin(), own.end()));
  if (domain::leads()) ranks_ = Json::parse('[' + std::string(all.begin(), all.end() - 1) + ']');
}

void RunRecord::exchange(Archive& archive) {
  Json& inputs = provenance_["inputs"];
  std::string text = inputs.dump(-1, ' ', false, Json::error_handler_t::replace);
  archive.list("record.inputs", text);
  archive.value("record.restarts", restarts_);
  archive.value("record.steps", steps_);
  archive.value("record.particle_updates", particle_updates_);
  archive.value("record.interactions", interactions_);
  if (!archive.loading()) return;
  ++restarts_;
  repeat_warnings_of(std::filesystem::path(config_["output"]["dir"].get<std::string>()) /
                     "run.json");
  const Json earlier = Json::parse(text);
  inputs.insert(inputs.begin(), earlier.begin(), earlier.end());
}

Json RunRecord::json(std::string_view status, const OutputFolder& folder,
                     const Timers::Node& timers) const {
  Json snapshots = Json::array();
  for (const double time : folder.snapshot_times()) {
    snapshots.push_back({{"file", OutputFolder::snapshot_name(snapshots.size())}, {"time", time}});
  }
  Json counters = {
      {"steps", steps_}, {"particle_updates", particle_updates_}, {"interactions", interactions_}};
  const Json own = counters_of_this_rank();
  for (const auto& [name, value] : own.items()) {
    auto all = value.get<std::int64_t>();
    for (std::size_t rank = 1; rank < ranks_.size(); ++rank) {
      const auto other = ranks_[rank]["counters"][name].get<std::int64_t>();
      all = name.starts_with("peak") ? std::max(all, other) : all + other;
    }
    counters[name] = all;
  }
  Json config = config_;
  config["analysis"] = describe(folder.analysis_plan().config);
  return {{"format_version", kRunFormatVersion},
          {"status", status},
          {"warnings", logging::warnings()},
          {"config", config},
          {"particles", particles_},
          {"restarts", restarts_},
          {"snapshots", snapshots},
          {"provenance", provenance_},
          {"timers", describe(timers)},
          {"counters", counters},
          {"ranks", ranks_}};
}

}  // namespace parallax::run
