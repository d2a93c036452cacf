#include <fmt/core.h>

#include <cmath>

#include "base/errors.hpp"
#include "reference/multiphase.hpp"
#include "suites/harness/measures/statistics.hpp"
#include "suites/problems/subgrid/setup.hpp"

// Self-gravitating layers of star-forming gas, across a long periodic box.
namespace parallax::suites::subgrid {
namespace {

constexpr int kSheetLayers = 16, kSheetAcross = 8;
constexpr double kStartOverLate = 1.055;  // Stars take this much of the gas by the time it counts.
constexpr double kSolarMassesPerPc2 = 1e4;  // Of the engine's unit.
constexpr double kGramsPerCm2 = kGramsPerCm3 * kKiloparsecCm;
constexpr double kPerYearAndKpc2 = 1e10 / kGramsPerCm2 * reference::kMegayear / 1e6;

/// The law of Kennicutt (1998), in Msun / (yr kpc^2) for a surface density in Msun / pc^2.
double kennicutt(double surface_density) { return 2.5e-4 * std::pow(surface_density, 1.4); }

reference::InterstellarMedium::Sheet sheet_of(double surface_density) {
  return reference::InterstellarMedium{}.sheet(surface_density / kSolarMassesPerPc2 * kGramsPerCm2);
}

struct Slab {
  io::ParticleSet ic;
  Settings settings;
};

Slab slab_at_rest(double surface_density) {
  const reference::InterstellarMedium::Sheet sheet = sheet_of(surface_density);
  const std::size_t slices_per_half_layer = (sheet.height.size() - 1) / kSheetLayers;
  const double thickness = 2 * sheet.height[slices_per_half_layer] / kKiloparsecCm;
  const double spacing = 1.5 * thickness;  // So that the outer kernels fit in the box.
  const double width = kSheetAcross * spacing;
  const double mass = surface_density / kSolarMassesPerPc2 * spacing * spacing / kSheetLayers;
  Slab slab;
  slab.ic.header.box = {16 * width, width, width};
  for (int layer = 0; layer < kSheetLayers; ++layer) {
    const int halves = 2 * layer + 1 - kSheetLayers;
    const std::size_t slice = std::abs(halves) * slices_per_half_layer;
    const double density = (sheet.column[slice + 1] - sheet.column[slice - 1]) /
                           (sheet.height[slice + 1] - sheet.height[slice - 1]);
    const double energy = reference::InterstellarMedium{}.at(density).energy / kErgsPerGram;
    const double x = 8 * width + std::copysign(sheet.height[slice], halves) / kKiloparsecCm;
    for (int row = 0; row < kSheetAcross; ++row) {
      for (int column = 0; column < kSheetAcross; ++column) {
        add_particle(slab.ic, kGasType,
                     {x, (row + layer % 2 * 0.5) * spacing, (column + layer % 2 * 0.5) * spacing},
                     mass, energy);
      }
    }
  }
  const double free_fall =
      std::sqrt(3 * std::numbers::pi * spacing * spacing * thickness / (32 * kGravity * mass));
  slab.settings = {{"gravity.softening", thickness / 2},
                   {"hydro.kernel", "cubic"},
                   {"cooling.enabled", true},
                   {"star_formation.enabled", true},
                   {"time.end", 2 * free_fall},
                   {"time.max_step", free_fall / 8}};
  return slab;
}

/// The mean over the second half of a run.
double late_mean(const std::vector<double>& column) {
  return mean({column.begin() + std::ssize(column) / 2, column.end()});
}

/// A sheet starts at rest, so its rate is right from the start, whether or not it ever acts.
void require_stars_at_rate(const Table& log) {
  const std::vector<double>& gas = log.column("gas_mass");
  const double years = 1e6 * log.column("time").back() / kTimePerMyr;
  const double due = late_mean(log.column("star_formation_rate")) * years / 1e10;
  // About 140 stars are due, so a half is six deviations of Poisson noise away.
  if (!(gas.front() - gas.back() > due / 2))
    throw RunError("the sheet has turned less than half the gas into stars that its rate asks for");
}

Measure star_formation_law(const std::string& name, const Runs& sheet, double area) {
  const auto truth = [=](const Runs& /*densest*/, Build build, SuiteResult& result) {
    const RunOutput& run = sheet[build];
    require_stars_at_rate(run.subgrid);
    const double gas = late_mean(run.subgrid.column("gas_mass")) * kSolarMassesPerPc2 / area;
    const double rate = late_mean(run.subgrid.column("star_formation_rate")) / area;
    const double ratio = rate / kennicutt(gas);
    result.add_baseline_check(
        fmt::format("{}.{}.kennicutt", name_of(build), name),
        fmt::format("Factor between the sheet's star formation and Kennicutt's law, of which "
                    "it is {:.2f}",
                    ratio),
        std::max(ratio, 1 / ratio),
        {2, "Required. Springel & Hernquist (2003) chose their timescale to fit 2.5e-4 Σ^1.4."});
    result.add_check(
        fmt::format("{}.{}.model", name_of(build), name),
        "Relative difference of that star formation from the model's sheet at rest",
        std::abs(rate / (sheet_of(gas).formation * kPerYearAndKpc2) - 1),
        {0.1,
         "Theory: the new stars add 5% of weight, and a kernel two layers wide lowers the "
         "density by about as much."});
    Array& points = result.arrays["sheets/" + name_of(build)];
    points.columns = 2;
    points.values.insert(points.values.end(), {gas, rate});
  };
  return {.truth = truth, .part = name};
}

Experiment star_forming_sheets(Context& context) {
  context.describe(
      "Sheets",
      fmt::format(
          "20, 140 and 1000 Msun/pc², each in {} layers of {}² particles, for two free-fall times",
          kSheetLayers, kSheetAcross));
  std::vector<double> theory;
  for (const double surface_density : {8, 10, 14, 20, 40, 100, 300, 1000, 1500})
    theory.insert(theory.end(),
                  {surface_density, sheet_of(surface_density).formation * kPerYearAndKpc2,
                   kennicutt(surface_density)});
  context.result.add_array("sheets/theory", theory, 3);
  Experiment experiment;
  for (const double surface_density : {20.0, 140.0, 1000.0}) {
    const Slab slab = slab_at_rest(kStartOverLate * surface_density);
    const std::string name = fmt::format("sheet-{:g}", surface_density);
    experiment.runs = runs_of(context.runner, name, slab.ic, slab.settings);
    experiment.measures.push_back(
        star_formation_law(name, *experiment.runs, std::pow(slab.ic.header.box[1], 2)));
  }
  return experiment;
}

const Registration kSheetsCase({"cluster-full", "sheets", star_forming_sheets, 3});

}  // namespace
}  // namespace parallax::suites::subgrid
