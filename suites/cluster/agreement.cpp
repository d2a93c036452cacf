#include <fmt/core.h>

#include <cmath>

#include "suites/analysis/particles.hpp"
#include "suites/analysis/projected_map.hpp"
#include "suites/cluster/checks.hpp"
#include "suites/harness/noise_band.hpp"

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
constexpr double kFalseAlarmsOfCheck = kFalseAlarmsOfSuite / (2 * kBanded.size() + 1);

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
  std::vector<double> noise;
  noise.reserve(members.size());
  for (const Statistics& member : members) noise.push_back(map_difference(member.at("map"), cpu));
  result.add_noise_check(
      "gpu_vs_cpu.gas_map",
      "Summed absolute difference of the projected gas at z = 0, over that gas",
      map_difference(builds.gpu.at("map"), cpu),
      {predicted_maximum(noise, kFalseAlarmsOfCheck),
       fmt::format("Measured noise: the log-normal prediction limit of {} CPU runs "
                   "whose ICs differ at rounding level.",
                   members.size()),
       total_difference()});
  result.add_array("gas_map/width", {frame.width});
  result.add_array("gas_map/cpu", cpu, frame.pixels);
  result.add_array("gas_map/gpu", builds.gpu.at("map"), frame.pixels);
  std::vector<double> all;
  for (const Statistics& member : members)
    all.insert(all.end(), member.at("map").begin(), member.at("map").end());
  result.add_array("gas_map/ensemble", all, cpu.size());
}

}  // namespace

void check_against_noise(const Engines& engines, const Problem& problem, const ParentHalo& parent,
                         const PerBuild<std::filesystem::path>& outcomes, std::uint32_t seed,
                         SuiteResult& result) {
  const MapFrame frame{find_halo(io::read_snapshot(outcomes.cpu), parent).centre,
                       kMapWidth * parent.radius, kMapPixels};
  const PerBuild<Statistics> builds{measure_cluster(outcomes.cpu, parent, frame),
                                    measure_cluster(outcomes.gpu, parent, frame)};
  const std::vector<Statistics> members = Ensemble{
      "cpu-perturbed", problem, outcomes.cpu, seed, [&](const RunOutput& run) {
        return measure_cluster(run.snapshots.back(), parent, frame);
      }}.observe(engines);

  for (const auto& [name, words] : kBanded) {
    const NoiseBand band = NoiseBand::of(members, name, kFalseAlarmsOfCheck);
    const std::string path = fmt::format("bands/{}/", name);
    result.landmarks[fmt::format("ensemble.{}", name)] = band.landmark();
    result.add_array(path + "centre", band.centre);
    result.add_array(path + "half_width", band.half_width);
    for (const Build build : kBuilds) {
      band.check(fmt::format("{}.band.{}", name_of(build), name), words, builds[build].at(name),
                 result);
      result.add_array(path + name_of(build), builds[build].at(name));
    }
  }
  result.add_array("bands/radius", builds.cpu.at("radius"));
  result.add_array("bands/r200", {parent.radius});
  check_gas_map(builds, members, frame, result);
}

}  // namespace parallax::suites::cluster
