#include "engine/app/parent_run.hpp"

#include <unistd.h>

#include <algorithm>
#include <iostream>

#include "base/errors.hpp"
#include "base/log.hpp"
#include "engine/analysis/analyse.hpp"
#include "engine/app/memory_need.hpp"
#include "engine/app/progress.hpp"
#include "engine/app/simulation.hpp"
#include "engine/domain/route.hpp"
#include "engine/ic/generate.hpp"
#include "engine/io/transfer.hpp"

namespace parallax::run {
namespace {

constexpr double kSofteningsPerSpacing = 30;
constexpr std::size_t kListedHalos = 8;

// Indices into halos::kOverdensityNames.
constexpr int kMean200 = 0;
constexpr int kCrit200 = 1;

RunConfig parent_config(const ic::Recipe& zoom) {
  RunConfig config;
  config.cosmology = zoom.cosmology;
  config.gravity.softening = {zoom.box / zoom.particles_per_side / kSofteningsPerSpacing};
  config.gravity.tolerance = default_tolerance(config.gravity.method);
  config.time.end = 1 / (1 + zoom.zoom->redshift);
  config.output.energy_every = std::numeric_limits<int>::max();
  config.analysis.products = {Product::kGroups, Product::kHalos};
  config.analysis.profiles = 0;
  return config;
}

/// The parent's last state is copied, so it needs the memory of a run with an analysis.
void require_memory_for_parent(const ic::Recipe& zoom) {
  RunConfig config = parent_config(zoom);
  const std::uint64_t side = zoom.particles_per_side;
  config.box = {{zoom.box, zoom.box, zoom.box}};
  config.gravity.mesh = std::min(2 * zoom.particles_per_side, kMaxMesh);
  config.analysis.products = {Product::kHalos};  // Found after the run has freed its buffers.
  domain::require_memory(run_need(config, {0, side * side * side}), "the zoom's parent run",
                         "use more memory or more nodes, or lower ic.particles_per_side");
}

struct ExactScope {
  bool before = std::exchange(exec::exact(), true);
  ~ExactScope() { exec::exact() = before; }
};

struct LastState : Observer {
  Particles particles;

  void snapshot(const Particles& all, const Particles& /*distant*/,
                const domain::Domains& /*domains*/, double /*time*/, double /*a*/) override {
    particles = analysis::copy_for_analysis(all);
  }
};

Particles evolved(const Problem& problem, io::ParticleArrays&& start) {
  LastState last;
  Timers timers;
  const Stopwatch stopwatch;
  Progress progress(std::cout, domain::alone() && isatty(STDOUT_FILENO) != 0, true);
  Simulation simulation(problem, std::move(start), last, timers);
  while (!simulation.finished()) {
    const StepSummary step = simulation.step();
    const double done = simulation.time_line().fraction_done();
    if (domain::leads()) progress.update(step.step, step.time, done, stopwatch.seconds());
  }
  return std::move(last.particles);
}

double distance_between(const Frame& frame, const std::array<double, 3>& a, const Vec3d& b) {
  return std::sqrt(
      norm2(frame.separation(frame.to_position({a[0], a[1], a[2]}), frame.to_position(b))));
}

double mass_of(const halos::Group& halo) { return halo.overdensity_mass[kCrit200]; }

std::string in_words(const halos::Group& halo, const ic::Zoom& zoom, const Problem& parent) {
  const Vec3d centre = halo.centre * (1 / zoom.kpc_per_unit);
  return fmt::format("[{:.5g}, {:.5g}, {:.5g}], with M200 = {:.3g} Msun/h in {:.0f} particles",
                     centre.x, centre.y, centre.z, 1e10 * mass_of(halo),
                     mass_of(halo) / parent.census.heaviest);
}

halos::Group choose_halo(std::vector<halos::Group> groups, const ic::Zoom& zoom,
                         const Problem& parent) {
  std::erase_if(groups, [](const halos::Group& group) { return !(mass_of(group) > 0); });
  if (groups.empty()) {
    throw InputError("the parent box has no halo at z = {:g}: raise ic.particles_per_side{}",
                     zoom.redshift, zoom.redshift > 0 ? ", or lower zoom.redshift" : "");
  }
  std::ranges::sort(groups, {}, [](const halos::Group& group) {
    return std::pair(-mass_of(group), group.label);
  });
  std::string list = "the parent's most massive halos are at";
  for (std::size_t i = 0; i < std::min(groups.size(), kListedHalos); ++i)
    list += "\n  " + in_words(groups[i], zoom, parent);
  if (!zoom.centre) {
    logging::info("{}", list);
    return groups.front();
  }
  const auto radii_away = [&](const halos::Group& group) {
    return distance_between(parent.frame, *zoom.centre, group.centre) /
           group.overdensity_radius[kMean200];
  };
  const halos::Group nearest = std::ranges::min(groups, {}, radii_away);
  if (radii_away(nearest) > 1) throw InputError("zoom.centre lies in no halo; {}", list);
  return nearest;
}

/// The lattice sites of all particles in a sphere.
std::vector<std::uint64_t> origins_within(const Particles& particles, const Vec3d& centre,
                                          double radius) {
  constexpr Index kPiece = 1 << 16;
  std::vector<std::uint64_t> own;
  for (Index first = 0; first < particles.size(); first += kPiece) {
    const io::ParticleArrays piece =
        download_particles(particles, first, std::min(kPiece, particles.size() - first), 1, false);
    for (std::size_t i = 0; i < piece.size(); ++i) {
      if (distance_between(particles.frame, piece.coordinates[i], centre) <= radius)
        own.push_back(piece.ids[i] - 1);
    }
  }
  std::vector<std::uint64_t> all = domain::gathered(own);
  std::ranges::sort(all);
  domain::broadcast(all);
  return all;
}

}  // namespace

ic::TracedHalo trace_halo(const ic::Recipe& recipe) {
  const ic::Zoom& zoom = *recipe.zoom;
  require_memory_for_parent(recipe);
  logging::info("running the parent box of {}^3 particles to z = {:g}", recipe.particles_per_side,
                zoom.redshift);
  // The orbits are chaotic, so without exact arithmetic the region would depend on the kind of CPU.
  const ExactScope exact;
  io::ParticleSet start = ic::generate(ic::parent_of(recipe));
  const Problem parent = resolve(parent_config(recipe), start);
  Particles particles = evolved(parent, std::move(start.particles));
  const halos::Group halo =
      choose_halo(analysis::catalogue_of(particles, parent.config.time.end, parent.analysis).groups,
                  zoom, parent);
  logging::info("zooming in on the halo at {}", in_words(halo, zoom, parent));
  const double radius = halo.overdensity_radius[kCrit200];
  return {
      {halo.centre.x, halo.centre.y, halo.centre.z},
      mass_of(halo),
      radius,
      {recipe.particles_per_side, origins_within(particles, halo.centre, zoom.radius * radius)}};
}

}  // namespace parallax::run
