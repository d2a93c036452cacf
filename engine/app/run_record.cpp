#include "engine/app/run_record.hpp"

#include <fmt/core.h>
#include <gsl/gsl_version.h>
#include <openssl/opensslv.h>
#include <sys/utsname.h>

#include <fstream>

#include "base/host_memory.hpp"
#include "base/io/sha256.hpp"
#include "base/log.hpp"
#include "base/version.hpp"
#include "engine/domain/route.hpp"
#include "engine/exec/real_transforms.hpp"

namespace parallax::run {
namespace {

using Json = nlohmann::ordered_json;

constexpr int kRunFormatVersion = 1;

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
    stages.push_back({{"name", run::stages()[stages.size()].name},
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

/// A restart does not read the IC again, so it repeats the earlier warnings, which still hold.
void repeat_warnings_of(const std::filesystem::path& record) {
  const Json earlier = Json::parse(std::ifstream(record), nullptr, false);
  if (!earlier.contains("warnings")) return;
  for (const Json& warning : earlier["warnings"]) {
    if (warning.is_string()) logging::write_warning(warning.get<std::string>());
  }
}

}  // namespace

RunRecord::RunRecord(const Problem& problem, const exec::DeviceInfo& device)
    : config_(RunConfig(problem.config).keys().json()),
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
  return {{"format_version", kRunFormatVersion},
          {"status", status},
          {"warnings", logging::warnings()},
          {"config", config_},
          {"particles", particles_},
          {"restarts", restarts_},
          {"snapshots", snapshots},
          {"provenance", provenance_},
          {"timers", describe(timers)},
          {"counters", counters},
          {"ranks", ranks_}};
}

}  // namespace parallax::run
