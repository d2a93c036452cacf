#include "suites/harness/few_steps.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/errors.hpp"
#include "suites/analysis/particles.hpp"
#include "suites/analysis/statistics.hpp"

namespace parallax::suites {
namespace {

/// Relative differences between the builds, one for each particle.
struct Differences {
  const char* name;
  const char* words;
  Limit typical, worst;
  std::vector<double> values{};
};

/// The momentum a v, which only forces change.
std::array<double, 3> momentum_of(const io::ParticleSet& snapshot, std::size_t i) {
  const auto& [x, y, z] = snapshot.particles.velocities[i];
  const double factor = std::pow(snapshot.header.time, 1.5);
  return {x * factor, y * factor, z * factor};
}

double separation(const std::array<double, 3>& a, const std::array<double, 3>& b) {
  return std::hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]);
}

std::vector<double> apart(const std::vector<float>& gpu, const std::vector<float>& cpu) {
  std::vector<double> values =
      relative_differences({gpu.begin(), gpu.end()}, {cpu.begin(), cpu.end()});
  for (double& value : values) value = std::abs(value);
  return values;
}

/// Of the values that either build has, for a field that is zero or a trace in most particles.
std::vector<double> apart_beside_mean(const std::vector<float>& gpu,
                                      const std::vector<float>& cpu) {
  const double typical = mean({cpu.begin(), cpu.end()});
  std::vector<double> values;
  for (std::size_t i = 0; i < cpu.size(); ++i) {
    if (cpu[i] != 0 || gpu.at(i) != 0)
      values.push_back(std::abs(gpu[i] - cpu[i]) / std::max<double>(cpu[i], typical));
  }
  return values;
}

void judge_differences(const Differences& differences, SuiteResult& result) {
  if (differences.values.empty()) return;
  const std::string name = fmt::format("gpu_vs_cpu.few_steps.{}", differences.name);
  result.add_check(
      name,
      fmt::format("99th percentile of the builds' relative difference in {}", differences.words),
      quantile(differences.values, 0.99), differences.typical);
  result.add_check(name + "_worst",
                   fmt::format("The builds' largest relative difference in {}", differences.words),
                   largest_magnitude(differences.values), differences.worst);
  const std::vector<double> above{0.9,  0.7,  0.5,  0.3,  0.1,  0.03,
                                  0.01, 3e-3, 1e-3, 3e-4, 1e-4, 1e-5};
  std::vector<double> fractions;
  fractions.reserve(above.size());
  for (const double share : above) fractions.push_back(1 - share);
  result.add_array("few_steps/fraction_above", above);
  result.add_array(fmt::format("few_steps/{}", differences.name),
                   quantiles(differences.values, fractions));
}

}  // namespace

void compare_few_steps(const io::ParticleSet& start, const PerBuild<io::ParticleSet>& ends,
                       SuiteResult& result) {
  const io::ParticleArrays& cpu = ends.cpu.particles;
  const io::ParticleArrays& gpu = ends.gpu.particles;
  const bool evolves = cpu.baryons.contains({kGasType, io::BaryonField::kMetallicity});
  const std::vector<std::uint64_t>& first_ids = start.particles.ids;
  if (cpu.size() == 0 || (!evolves && cpu.ids != first_ids))
    throw RunError("the builds do not hold the particles that they started with");
  if (gpu.ids != cpu.ids || gpu.types != cpu.types)
    throw RunError("the builds end with different particles");
  if (cpu.velocities == start.particles.velocities)
    throw RunError("no velocity has changed, so there are no steps to compare");
  const Limit rounding{
      4e-5,
      "Theory: single-precision rounding (1.2e-7) of about 300 pair forces, each up to 20 times "
      "the net force; or three roundings of the momentum, of which 1% is added to what it gains."};
  const Limit published{1e-5,
                        "Published: 0.001% between the builds of OpenGadget3 in smooth flow."};
  const Limit other_node{0.018,
                         "Theory: rounding may open a tree node in one build only, and a node's "
                         "quadrupole is at most 3 times the opening tolerance of 0.6%."};
  const Limit other_bin{
      0.045,
      "Theory: rounding may choose a time bin in one build only. A step changes gas by up to the "
      "Courant factor C = 0.3, and its prediction errs by C² / 2."};
  Differences dark{"kick_dark", "the momentum that collisionless matter gains", rounding,
                   other_node};
  Differences gas{"kick_gas", "the momentum that gas gains", rounding, other_bin};
  for (std::size_t i = 0; i < cpu.size(); ++i) {
    const std::size_t before = std::ranges::lower_bound(first_ids, cpu.ids[i]) - first_ids.begin();
    if (before == first_ids.size() || first_ids[before] != cpu.ids[i]) continue;
    const auto end = momentum_of(ends.cpu, i);
    const double scale = separation(end, momentum_of(start, before)) + 0.01 * separation(end, {});
    (cpu.types[i] == 0 ? gas : dark)
        .values.push_back(separation(momentum_of(ends.gpu, i), end) / scale);
  }
  judge_differences(dark, result);
  judge_differences(gas, result);
  judge_differences({"density", "the density of gas", published, other_bin,
                     apart(gpu.gas_densities, cpu.gas_densities)},
                    result);
  judge_differences({"energy", "the internal energy of gas", published, other_bin,
                     apart(gpu.gas_energies, cpu.gas_energies)},
                    result);
  if (!evolves) return;
  const auto subgrid = [&](const char* name, const char* words, io::BaryonKey key) {
    if (!cpu.baryons.contains(key)) return;
    judge_differences({name, words, published, other_bin,
                       apart_beside_mean(gpu.baryons.at(key), cpu.baryons.at(key))},
                      result);
  };
  Differences stars{"star_mass", "the masses of stars", published, other_bin};
  for (std::size_t i = 0; i < cpu.size(); ++i) {
    if (cpu.types[i] == kStarType)
      stars.values.push_back(std::abs(static_cast<double>(gpu.masses[i]) / cpu.masses[i] - 1));
  }
  judge_differences(stars, result);
  subgrid("metallicity", "the metallicity of gas", {kGasType, io::BaryonField::kMetallicity});
  subgrid("star_formation", "the rate of star formation",
          {kGasType, io::BaryonField::kStarFormationRate});
  subgrid("accretion", "the rate of accretion", {kBlackHoleType, io::BaryonField::kAccretionRate});
}

void check_few_steps(const Engines& engines, const Problem& problem, const RunOutput& evolved,
                     double end, SuiteResult& result) {
  Settings settings = problem.settings;
  settings["time.end"] = end;
  PerBuild<io::ParticleSet> ends;
  for (const Build build : kBuilds) {
    const RunOutput run = engines.resume(build, name_of(build) + "-few-steps", evolved, settings);
    ends[build] = read_with_gas(run.snapshots.back());
  }
  compare_few_steps(read_in_id_order(evolved.snapshots.back()), ends, result);
}

}  // namespace parallax::suites
