#include <fmt/core.h>

#include "suites/harness/measures/particles.hpp"
#include "suites/harness/measures/projected_map.hpp"
#include "suites/harness/verdicts/noise.hpp"
#include "suites/problems/cluster/checks.hpp"

namespace parallax::suites::cluster {
namespace {

constexpr int kMapPixels = 96;
constexpr double kMapWidth = 4;  // In the parent's R200.

struct Banded {
  const char* name;
  const char* words;
};

constexpr std::array kBanded{
    Banded{"gas_density", "the gas mass per volume"}, Banded{"sph_density", "the mean SPH density"},
    Banded{"temperature", "the temperature"}, Banded{"entropy", "the entropy"},
    Banded{"mass", "M200 and its share of gas"}};

/// Each build has a check for each of kBanded, and the map has one.
constexpr double kFalseAlarmsOfCheck = false_alarm_share(2 * kBanded.size() + 1);

Statistics measure_cluster(const std::filesystem::path& file, const ParentHalo& parent,
                           const MapFrame& frame) {
  const io::ParticleSet today = read_with_gas(file);
  const Halo halo = find_halo(today, parent);
  Statistics statistics = gas_profiles(today, halo.centre, shell_edges(today, parent));
  statistics["mass"] = {halo.mass, halo.gas_fraction};
  statistics["map"] = project_gas(today, frame);
  return statistics;
}

void check_gas_map(const PerBuild<Statistics>& builds, const std::vector<Statistics>& members,
                   const MapFrame& frame, SuiteResult& result) {
  const std::vector<double>& cpu = builds.cpu.at("map");
  check_map("gpu_vs_cpu.gas_map", "mass of gas at z = 0", builds.gpu.at("map"), cpu,
            of_each(members, "map"), kFalseAlarmsOfCheck, {0, ""}, result);
  result.add_array("gas_map/width", {frame.width});
  result.add_array("gas_map/cpu", cpu, frame.pixels);
  result.add_array("gas_map/gpu", builds.gpu.at("map"), frame.pixels);
  result.add_array("gas_map/ensemble", joined(members, "map"), cpu.size());
}

}  // namespace

void check_against_noise(const Runs& runs, const ParentHalo& parent, std::uint32_t seed,
                         SuiteResult& result) {
  const PerBuild<std::filesystem::path> outcomes{runs[Build::kCpu].snapshots.back(),
                                                 runs[Build::kGpu].snapshots.back()};
  const MapFrame frame{find_halo(io::read_snapshot(outcomes.cpu), parent).centre,
                       kMapWidth * parent.radius, kMapPixels};
  const PerBuild<Statistics> builds{measure_cluster(outcomes.cpu, parent, frame),
                                    measure_cluster(outcomes.gpu, parent, frame)};
  const std::vector<Statistics> members = Ensemble{
      "cpu-perturbed", runs.problem(), outcomes.cpu, seed, [&](const RunOutput& run) {
        return measure_cluster(run.snapshots.back(), parent, frame);
      }}.observe(runs.runner());

  for (const auto& [name, words] : kBanded) {
    const NoiseBand band =
        check_builds_in_band(name, words, builds, members, kFalseAlarmsOfCheck, result);
    const std::string path = fmt::format("bands/{}/", name);
    result.add_array(path + "centre", band.centre);
    result.add_array(path + "half_width", band.half_width);
    for (const Build build : kBuilds)
      result.add_array(path + name_of(build), builds[build].at(name));
  }
  result.add_array("bands/radius", builds.cpu.at("radius"));
  result.add_array("bands/r200", {parent.radius});
  check_gas_map(builds, members, frame, result);
}

}  // namespace parallax::suites::cluster
