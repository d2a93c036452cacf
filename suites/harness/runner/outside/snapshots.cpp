#include "suites/harness/runner/outside/snapshots.hpp"

#include <algorithm>
#include <cmath>

#include "base/errors.hpp"
#include "base/snapshot/snapshot.hpp"
#include "suites/harness/runner/snapshot_list.hpp"

namespace parallax::suites::outside {

Snapshots::Snapshots(const std::filesystem::path& folder, io::SnapshotHeader start)
    : start_(std::move(start)) {
  for (const std::filesystem::path& file : find_snapshots({folder})) {
    const snapshot::Snapshot written(file);
    by_time_.try_emplace(written.header.time, file);
    files_.insert(files_.end(), written.paths().begin(), written.paths().end());
  }
}

std::pair<double, io::ParticleArrays> Snapshots::at(double time) const {
  const auto& [found, file] = *std::ranges::min_element(
      by_time_, {}, [&](const auto& entry) { return std::abs(entry.first - time); });
  if (std::abs(found - time) > 1e-4 * (time - start_.time) + 1e-7 * time)
    throw RunError("the code wrote no snapshot at the time {}; the nearest is {}, at {}", time,
                   file.string(), found);
  snapshot::Snapshot written(file);
  if (start_.code_units) written.header.gravity_constant = 1;
  io::ParticleSet set = io::read_particles(
      written,
      {.ids = io::Need::kAlways, .accelerations = false, .gas_results = true, .engine_units = true},
      kOneProcess);
  io::require_no_twin(set, io::repeated_id(set.particles.ids));
  io::ParticleArrays& particles = set.particles;
  if (particles.gas_densities.empty()) particles.gas_supports.clear();
  return {found, std::move(particles)};
}

void Snapshots::remove() const {
  for (const std::filesystem::path& file : files_) std::filesystem::remove(file);
}

}  // namespace parallax::suites::outside
