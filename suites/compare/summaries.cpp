#include "suites/compare/summaries.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "engine/core/baryon_state.hpp"
#include "suites/compare/slabs.hpp"
#include "suites/launch/analysis_file.hpp"
#include "suites/launch/engines.hpp"

namespace parallax::suites::compare {
namespace {

constexpr std::size_t kStackedHalos = 10, kProfileShells = 20;
constexpr int kMostCells = 256;

void add_power(const AnalysisFile& file, Statistics& statistics) {
  const std::vector<double> k = file.values("Power/K"), power = file.values("Power/Power");
  const std::vector<double> modes = file.values("Power/Modes");
  const double shot_noise = file.number("Power", "ShotNoise");
  for (std::size_t first = 0, end = 0; first < k.size(); first = end) {
    end = std::min(k.size(), first + 1 + first / 2);
    const auto mean_of = [&](const std::vector<double>& values) {
      return std::inner_product(&modes[first], modes.data() + end, &values[first], 0.0) /
             std::reduce(&modes[first], modes.data() + end);
    };
    statistics["power_k"].push_back(mean_of(k));
    statistics["power"].push_back(mean_of(power) + shot_noise);
  }
}

// Sums, since two halos of nearly one mass may swap their ranks.
void add_halos(const AnalysisFile& file, Statistics& statistics) {
  const std::vector<double> masses = file.values("Group/GroupMass");
  for (const std::size_t count : {1, 3, 10, 30, 100, 1000, 10000})
    statistics["halos"].push_back(
        std::reduce(masses.data(), masses.data() + std::min(count, masses.size())));
  const std::vector<double> enclosed = file.values("Profile/EnclosedMass");
  std::vector<double>& stack = statistics["halo_profile"] = std::vector<double>(kProfileShells);
  for (std::size_t k = 0; k < std::min(enclosed.size(), kStackedHalos * kProfileShells); ++k)
    stack[k % kProfileShells] += enclosed[k] / kStackedHalos;

  const std::vector<double> lengths = file.values("Group/GroupLen");
  const double per_mass = masses.empty() ? 0 : lengths[0] / masses[0];
  for (const double mass : statistics["halos"])
    statistics["halos_count"].push_back(mass * per_mass);
  for (const double mass : stack)
    statistics["halo_profile_count"].push_back(kStackedHalos * mass * per_mass);
}

}  // namespace

Statistics summarise_particles(const Specimen& specimen) {
  std::vector<double> count(Slabs::kCount), mass(Slabs::kCount), motion(Slabs::kCount);
  std::array<double, kBaryonTypes.size()> baryons{}, baryon_counts{};
  Statistics statistics;
  for (const auto& [name, family] : specimen.families) {
    const Field masses = family.fields.at("Masses")();
    const Slabs slabs(specimen, family.fields.at(kPositions)(), masses);
    const auto add = [&, &fields = family.fields](const char* field, double power,
                                                  std::vector<double>& sums) {
      if (!fields.contains(field)) return;
      const Field rows = fields.at(field)();
      sums.resize(Slabs::kCount);
      for (std::size_t k = 0; k < rows.values.size(); ++k)
        slabs.add(k / rows.columns,
                  masses.values[k / rows.columns] *
                      (power == 2 ? rows.values[k] * rows.values[k] : rows.values[k]),
                  sums);
    };
    for (std::size_t i = 0; i < family.ids.size(); ++i) {
      slabs.add(i, 1, count);
      slabs.add(i, masses.values[i], mass);
    }
    add("Velocities", 2, motion);
    for (std::size_t kind = 0; kind < baryons.size(); ++kind) {
      if (name.back() - '0' != kBaryonTypes[kind]) continue;
      baryons[kind] = std::reduce(masses.values.begin(), masses.values.end());
      baryon_counts[kind] = static_cast<double>(family.ids.size());
    }
    if (name != "PartType0") continue;
    statistics["gas_mass_count"] = statistics["gas_energy_count"] = count;
    std::vector<double>& gas = statistics["gas_mass"] = mass;
    std::vector<double> heat;
    add("InternalEnergy", 1, heat);
    for (std::size_t s = 0; s < heat.size(); ++s)
      statistics["gas_energy"].push_back(gas[s] > 0 ? heat[s] / gas[s] : 0);
  }
  for (std::size_t s = 0; s < Slabs::kCount; ++s)
    statistics["speed"].push_back(mass[s] > 0 ? std::sqrt(motion[s] / mass[s]) : 0);
  // A particle changes a root half as much.
  for (const double particles : count) statistics["speed_count"].push_back(2 * particles);
  statistics["mass"] = {baryons[0], baryons[1], baryons[2], baryons[0] + baryons[1] + baryons[2],
                        std::reduce(mass.begin(), mass.end())};
  // No particle enters or leaves the totals.
  statistics["mass_count"] = {baryon_counts[0], baryon_counts[1], baryon_counts[2], HUGE_VAL,
                              HUGE_VAL};
  return statistics;
}

std::vector<std::string> analysis_settings(const Specimen& specimen) {
  const bool cubic =
      is_periodic(specimen) && std::ranges::min(specimen.box) == std::ranges::max(specimen.box);
  std::vector<std::string> products{"image"};
  if (cubic) products.emplace_back("power");
  if (cubic && specimen.expands) products.emplace_back("halos");
  std::size_t count = 0;
  for (const auto& family : specimen.families) count += family.second.ids.size();
  const int side = static_cast<int>(std::lround(std::cbrt(count)));
  std::vector<std::string> settings{
      products_setting(products),
      fmt::format("analysis.mesh={}", std::clamp(2 * side, 16, kMostCells)),
      fmt::format("analysis.pixels={}", std::clamp(2 * side, 32, kMostCells)),
      fmt::format("analysis.profiles={}", kStackedHalos)};
  if (!specimen.expands) settings.emplace_back("units.length=code");
  return settings;
}

void add_analysis(const std::filesystem::path& products, Statistics& statistics) {
  const AnalysisFile file(products);
  const std::vector<double>& map = statistics["map"] = file.values("Image/ColumnDensity");
  statistics["map_columns"] = {static_cast<double>(map.size()) /
                               static_cast<double>(file.rows("Image/ColumnDensity"))};
  if (file.has("Power")) add_power(file, statistics);
  if (file.has("Group")) add_halos(file, statistics);
}

}  // namespace parallax::suites::compare
