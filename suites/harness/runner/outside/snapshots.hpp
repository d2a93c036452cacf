#pragma once

#include <map>

#include "base/io/particle_arrays.hpp"

namespace parallax::suites::outside {

/// What an outside code wrote into a folder.
class Snapshots {
 public:
  /// `start` is the header of its initial conditions. Throws InputError if there is none.
  Snapshots(const std::filesystem::path& folder, io::SnapshotHeader start);

  /// The true time and the particles, in the engine's units, of the snapshot at `time`. Throws
  /// RunError if none is within 0.01% of the way there.
  [[nodiscard]] std::pair<double, io::ParticleArrays> at(double time) const;

  void remove() const;

 private:
  io::SnapshotHeader start_;
  std::map<double, std::filesystem::path> by_time_;
  std::vector<std::filesystem::path> files_;
};

}  // namespace parallax::suites::outside
