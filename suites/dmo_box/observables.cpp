#include <algorithm>

#include "engine/core/errors.hpp"
#include "suites/analysis/particles.hpp"
#include "suites/dmo_box/agreement.hpp"

namespace parallax::suites::dmo_box {

Problem evolution_of(const Box& box, const std::filesystem::path& ic) {
  Problem problem{ic, box.run_until(kOutputTimes.back())};
  problem.settings["output.times"] = std::vector(kOutputTimes.begin(), kOutputTimes.end());
  return problem;
}

MapFrames choose_frames(const Box& box, const RunOutput& run) {
  constexpr double kRegionWidth = 4000;
  const double middle = box.length / 2;
  return {
      MapFrame{{middle, middle, middle}, box.length, std::min(4 * box.side, 512)},
      MapFrame{densest_point(io::read_snapshot(run.snapshots.back()), box.side), kRegionWidth, 48}};
}

Observables observe(const Box& box, const MapFrames& frames, const RunOutput& run) {
  if (run.snapshots.size() != kOutputTimes.size()) {
    throw RunError("the run wrote {} snapshots, not {}", run.snapshots.size(), kOutputTimes.size());
  }
  Observables observed;
  for (const std::filesystem::path& file : run.snapshots) {
    const io::Snapshot snapshot = io::read_snapshot(file);
    observed.spectra.push_back(measure_spectrum(snapshot, box.spectrum_mesh()));
    if (file == run.snapshots.back()) {
      observed.maps = {project_mass(snapshot, frames[0]), project_mass(snapshot, frames[1])};
    }
  }
  return observed;
}

std::vector<Observables> observe_ensemble(const Box& box, const MapFrames& frames,
                                          const Engines& engines, const Problem& problem) {
  constexpr int kMembers = 8;
  std::vector<Observables> ensemble;
  for (int member = 1; member <= kMembers; ++member) {
    const std::string name = fmt::format("cpu-perturbed-{}", member);
    const std::filesystem::path ic = engines.folder / (name + "-ic.hdf5");
    {
      io::Snapshot start = io::read_snapshot(problem.ic);
      perturb_at_rounding_level(start, member);
      io::write_snapshot(ic, start.header, start.particles);
    }
    const RunOutput run = engines.run(Build::kCpu, name, ic, problem.settings);
    ensemble.push_back(observe(box, frames, run));
    remove_snapshots(run);
    std::filesystem::remove(ic);
  }
  return ensemble;
}

}  // namespace parallax::suites::dmo_box
