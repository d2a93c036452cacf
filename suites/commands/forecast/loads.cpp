#include "suites/commands/forecast/loads.hpp"

#include <fmt/core.h>

#include <cmath>

#include "suites/harness/verdicts/ensemble.hpp"
#include "suites/problems/cluster/cluster.hpp"
#include "suites/problems/dmo_box/box.hpp"
#include "suites/problems/scaling/campaign.hpp"
#include "suites/problems/scaling/request.hpp"

namespace parallax::suites::forecast {
namespace {

// From docs/measurements.md, and to be changed with it.
constexpr UnitCost kDarkCost{0.37e-6, 150, 44, "a run of 256³ dark-matter particles"};
constexpr UnitCost kGasCost{0.8e-6, 490, 56, "a step of 64³ gas particles"};
constexpr UnitCost kMhdCost{1.9e-6, 700, 72, "the tube 2a at the size paper"};
constexpr UnitCost kZoomCost{1.4e-6, 390, 50, "the cluster of the size paper, up to z = 2"};
constexpr UnitCost kGalaxyCost{2.2e-6, 530, 74, "the run of examples/zoom_full.toml"};

/// The CPU build's own run, that in exact mode, and the ensemble.
constexpr int kRunsWithEnsemble = 2 + kEnsembleMembers;

/// Steps shorten by the factor `finer` from those of a run that was measured.
Load scaled(const char* name, const UnitCost& cost, double particles, double measured,
            const char* size, double finer) {
  std::string basis = fmt::format("{:g} at the size {}", measured, size);
  if (finer != 1) basis += fmt::format(", times {:.3g} for shorter steps", finer);
  return {name, &cost, particles, measured * finer, basis};
}

/// The main case also runs in exact mode.
Load as_main(Load load, int cpu_runs) {
  load.cpu_runs = cpu_runs;
  load.gpu_runs = 2;
  return load;
}

std::vector<Load> box_loads(const SuiteOptions& options) {
  const dmo_box::Box box = dmo_box::box_of_size(options.size);
  const double finer = std::sqrt(dmo_box::box_of_size("medium").softening / box.softening);
  Load all = as_main(
      scaled("the box", kDarkCost, static_cast<double>(box.particles()), 367, "medium", finer),
      kRunsWithEnsemble);
  all.snapshots = 60;
  all.replayed_epochs = 6;
  constexpr double kSpectra = dmo_box::kOutputTimes.size() * (1 + kRunsWithEnsemble),
                   kSecondsOfSpectrum = 1.3e-6;
  constexpr double kSecondsOfEwaldSum = 80e-6;
  all.own_seconds =
      kSpectra * kSecondsOfSpectrum + 2 * kSecondsOfEwaldSum / options.site.node.cores;
  return {all};
}

std::vector<Load> tube_loads(const std::string& size) {
  const double particles = size == "paper" ? 6.3e5 : 1.6e7;
  constexpr int kRunsAlongAxes = 2;
  return {as_main(scaled("2a", kMhdCost, particles, 621, "paper", 1), 2 + kRunsAlongAxes),
          scaled("5a", kMhdCost, particles, 135, "paper", 1)};
}

std::vector<Load> hydro_loads() {
  return {as_main(scaled("sod", kGasCost, 1.6e7, 32, "smoke", 512.0 / 24), 2),
          scaled("sedov", kGasCost, std::pow(256, 3), 29, "default", 256.0 / 48),
          scaled("evrard", kGasCost, 4.2e6, 247, "smoke", 2 * 200.0 / 16),
          scaled("pancake", kGasCost, std::pow(256, 3), 57, "smoke", 256.0 / 24),
          scaled("jeans", kGasCost, std::pow(256, 3), 57, "smoke", 256.0 / 24),
          scaled("gresho", kGasCost, 614'400, 538, "default", 4),
          scaled("noh", kGasCost, 8.8e6, 86, "default", 4),
          scaled("orszag-tang", kMhdCost, 819'200, 187, "default", 4),
          scaled("square", kGasCost, 917'504, 520, "default", 256.0 / 48)};
}

std::vector<Load> cluster_loads(const std::string& size, bool galaxies) {
  const auto finest_side = [](const cluster::Cluster& zoom) {
    return static_cast<double>(zoom.parent_side << zoom.levels);
  };
  const double finer = finest_side(cluster::Cluster::of_size(size)) /
                       finest_side(cluster::Cluster::of_size("paper"));
  constexpr double kParticlesOfPaper = 2.4e6;  // Counted in its IC.
  const double particles = kParticlesOfPaper * std::pow(finer, 3);
  const auto zoom = [&](const char* name) {
    return scaled(name, galaxies ? kGalaxyCost : kZoomCost, particles, 1310,
                  "paper (495 up to z = 2, and the rest in the proportion of the size default)",
                  finer);
  };
  std::vector<Load> loads{as_main(zoom("cluster"), kRunsWithEnsemble)};
  if (!galaxies) loads.push_back(zoom("no-conduction"));
  return loads;
}

std::vector<Load> study_loads(const SuiteOptions& options) {
  std::vector<Load> loads;
  for (const scaling::Design& design : designs_of(scaling::request_of(options, engine_code()))) {
    for (const Layout& layout : design.layouts.cpu) {
      const double growth =
          design.kind == "weak" ? 1.0 * layout.ranks / design.layouts.cpu.front().ranks : 1;
      loads.push_back(
          {.name = fmt::format("{}, {}, on {}", design.kind, design.state, layout.ranks),
           .cost = &kDarkCost,
           .particles = growth * std::pow(design.side, 3),
           .updates = static_cast<double>(design.steps),
           .basis = "one for each longest step",
           .cpu_runs = options.repeats,
           .gpu_runs = options.repeats,
           .snapshots = 1,
           .replayed_epochs = 0,
           .layout = layout});
    }
  }
  return loads;
}

}  // namespace

std::vector<Load> loads_of(const std::string& suite, const SuiteOptions& options) {
  const std::string& size = options.size;
  if (size == "smoke" || size == "default") return {};
  if (suite == "dmo-box") return box_loads(options);
  if (suite == "shock-tube") return tube_loads(size);
  if (suite == "hydro") return hydro_loads();
  if (suite == scaling::kSuiteName) return study_loads(options);
  if (suite.starts_with("cluster-")) return cluster_loads(size, suite == "cluster-full");
  return {};
}

}  // namespace parallax::suites::forecast
