#pragma once

#include "base/io/particle_arrays.hpp"
#include "engine/app/run_config.hpp"
#include "suites/launch/launcher.hpp"
#include "suites/outside_code/code.hpp"
#include "suites/outside_code/placeholders.hpp"

namespace parallax::suites::outside {

/// One run of an outside code on a configuration of the engine. The code works in the folder `work`
/// of the run's own, and `collect` leaves snapshots and a run.json there as the engine would.
class Run {
 public:
  /// Throws NotApplicable if the configuration has other physics than the code.
  Run(const Code& code, const std::filesystem::path& config,
      const std::vector<std::string>& overrides, const Layout& layout);

  /// The script that every rank starts, once `prepare` has written it.
  static std::filesystem::path script_in(const std::filesystem::path& folder) {
    return folder / kWorkFolder / "run.sh";
  }

  void prepare() const;

  /// Throws RunError if a snapshot is missing.
  void collect() const;

 private:
  /// Whether the run only evaluates forces. Codes differ in whether and how they write those, so
  /// the particles start at rest, and their velocities after a moment give them.
  [[nodiscard]] bool probes_forces() const { return config_.time.end == ic_.header.time; }

  /// When the code must write a snapshot.
  [[nodiscard]] std::vector<double> asked_times() const;

  [[nodiscard]] io::ParticleArrays forces_from(const io::ParticleArrays& moved, double time) const;

  const Code& code_;
  RunConfig config_;
  Layout layout_;
  io::ParticleSet ic_;
  std::filesystem::path work_;
};

}  // namespace parallax::suites::outside
