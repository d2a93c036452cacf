#include "suites/dmo_box/dmo_box.hpp"

#include "base/errors.hpp"
#include "base/host_memory.hpp"
#include "suites/dmo_box/agreement.hpp"
#include "suites/dmo_box/checks.hpp"
#include "suites/dmo_box/halos.hpp"
#include "suites/harness/exact_leg.hpp"

namespace parallax::suites::dmo_box {
namespace {

void describe(const Box& box, SuiteResult& result) {
  result.setup = {
      {"Particles", fmt::format("{}³ of dark matter", box.side)},
      {"Box", fmt::format("{:.4g} Mpc/h, periodic", box.length / kKpcPerMpc)},
      {"Softening", fmt::format("{:g} kpc/h, comoving, Plummer-equivalent", box.softening)},
      {"Cosmology", fmt::format("WMAP7: Ωm = {}, Ωb = {}, h = {}, ns = {}, σ8 = {}", kWmap7.omega_m,
                                kWmap7.omega_b, kWmap7.h, kWmap7.n_s, kWmap7.sigma8)},
      {"Initial conditions",
       fmt::format("2LPT at z = {:g}, fixed amplitudes, seed {}", kStartRedshift, box.seed)}};
}

/// The checks that need no evolved box. Returns the CPU build's initial conditions.
std::filesystem::path check_against_theory(const Box& box, const Engines& engines,
                                           SuiteResult& result) {
  // A larger lattice would add cost and no insight to problems that stay smooth.
  const Box smooth_box = box.at_most(128);
  PerBuild<std::filesystem::path> ics;
  for (const Build build : kBuilds) {
    const std::string name = name_of(build);
    if (build == Build::kCpu || engines.code == nullptr)
      result.attempt(name + ".initial_spectrum",
                     [&] { ics[build] = check_initial_spectrum(box, engines, build, result); });
    result.attempt(name + ".linear_growth",
                   [&] { check_linear_growth(smooth_box, engines, build, result); });
    result.attempt(name + ".plane_wave",
                   [&] { check_plane_wave(smooth_box, engines, build, result); });
  }
  return ics.cpu;
}

void evolve(const Engines& engines, const Problem& evolution, SuiteResult& result) {
  for (const Build build : kBuilds) {
    result.attempt(name_of(build) + ".evolution", [&] {
      const RunOutput run =
          engines.run(build, name_of(build) + "-box", evolution.ic, evolution.settings);
      result.add_timed_run(build, run);
      if (build == Build::kGpu) check_device(run, result);
      result.attempt(name_of(build) + ".energy", [&] {
        engines.require_own("it needs the engine's log of the potential energy");
        check_energy(run, build, result);
      });
    });
  }
}

/// The checks that start from the CPU build's particles at z = 0.
void check_clustered_state(const Box& box, const Engines& engines,
                           const std::filesystem::path& particles, SuiteResult& result) {
  result.attempt("force_z0", [&] { check_forces(box, engines, Epoch::kLate, particles, result); });
  if (engines.code == nullptr)
    result.attempt("gpu_vs_cpu.group_finder",
                   [&] { check_group_finders_agree(engines, particles, result); });
  // Long enough for every time bin to take a step.
  const Problem short_run{particles, box.run_until(1.03)};
  for (const Build build : kBuilds) {
    result.attempt(name_of(build) + ".repeatability",
                   [&] { check_repeatability(engines, build, short_run, result); });
  }
}

void compare_builds(const Box& box, const Engines& engines, const Problem& evolution,
                    SuiteResult& result) {
  const TimedRuns& runs = result.timed_runs;
  if (runs.cpu.empty() || runs.gpu.empty()) throw RunError("a build did not reach z = 0");
  const MapFrames frames = choose_frames(box, engines, runs.cpu.front());
  PerBuild<Observables> builds;
  for (const Build build : kBuilds) {
    builds[build] = observe(box, frames, engines, build, runs[build].front());
    check_mass_function(box, builds[build].groups, build, result);
  }
  const std::vector<Observables> ensemble =
      observe_ensemble(box, frames, engines, evolution, runs.cpu.front());
  check_spectra_agree(box, builds, ensemble, result);
  check_maps_agree(frames, builds, ensemble, result);
  check_halos_agree(box, builds, ensemble, result);
}

class DmoBox : public Suite {
 public:
  [[nodiscard]] std::string name() const override { return "dmo-box"; }

  void validate(const SuiteOptions& options) const override {
    const Box box = box_of_size(options.size);
    if (box.particles() / options.ranks.value_or(1) >= std::uint64_t{1} << 31) {
      throw InputError(
          "dmo-box at size '{}' has {}^3 = {} particles, but a rank holds fewer than 2^31; "
          "raise --ranks",
          options.size, box.side, box.particles());
    }
    // The CPU build and the analysis each need about this much, at different times.
    constexpr double kBytesPerParticle = 180;
    const double needed = kBytesPerParticle * box.particles();
    for (const MemoryLimit& limit : host_memory_limits()) {
      if (needed <= limit.bytes) continue;
      throw InputError(
          "dmo-box at size '{}' needs {} of host memory, as its analysis holds the whole box, but "
          "{}",
          options.size, bytes_in_words(needed), limit.in_words());
    }
  }

  void run(const SuiteOptions& options, const Engines& engines,
           SuiteResult& result) const override {
    Box box = box_of_size(options.size);
    box.seed = options.seed;
    describe(box, result);

    const std::filesystem::path ic = check_against_theory(box, engines, result);
    if (ic.empty()) throw RunError("the CPU build made no initial conditions to evolve");
    result.attempt("force_z63", [&] { check_forces(box, engines, Epoch::kEarly, ic, result); });

    check_device_guard(engines, {ic, box.run_until(kStartTime)}, result);

    const Problem evolution = evolution_of(box, ic);
    evolve(engines, evolution, result);
    if (!result.timed_runs.cpu.empty()) {
      check_clustered_state(box, engines, result.timed_runs.cpu.front().snapshots.back(), result);
    }
    result.attempt("gpu_vs_cpu.evolution",
                   [&] { compare_builds(box, engines, evolution, result); });
    check_exact_leg(engines, evolution, result);
    repeat_for_speedup(engines, evolution, options.repeats, result);
  }
};

}  // namespace

std::unique_ptr<Suite> make_suite() { return std::make_unique<DmoBox>(); }

}  // namespace parallax::suites::dmo_box
