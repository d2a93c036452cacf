#pragma once

#include "base/archive.hpp"
#include "engine/physics/boundary/outliers.hpp"

namespace parallax::run {

/// The particles of an open run that lie so far out that one frame cannot hold them and resolve the
/// rest. They have a frame of their own, on rank 0. They and the rest attract each other as point
/// masses, and they feel nothing else. All ranks make each call together.
class DistantParticles {
 public:
  /// The parameters of the comoving acceleration g, in du/dt = g / a.
  struct Gravity {
    double constant;    ///< Zero in a run without gravity.
    double background;  ///< With `centre`, the arguments of `add_background`.
    Vec3d centre;
  };

  DistantParticles(Particles& particles, const Gravity& gravity)
      : gravity_(gravity), particles_(particles) {}

  /// Both counts are totals over all ranks.
  [[nodiscard]] Index count() const { return tally_.particles; }
  [[nodiscard]] Index gas() const { return tally_.gas; }

  /// Takes the outliers of `near` by `split_off`. Returns whether the frame of `near` has changed.
  bool take_from(Particles& near, double finest, const Outlook& outlook);

  /// Drifts and kicks the distant particles, and gives `near` the recoil just before it drifts.
  void advance(Particles& near, double drift_factor, double kick_factor);

  /// Moves the distant particles that have come close back to `near`, in `bin`. With an `outlook`,
  /// all go back if they are no longer isolated. Returns whether any moved.
  bool give_back(Particles& near, int bin, const std::optional<Outlook>& outlook);

  /// Their comoving potential energy, as of the last change.
  [[nodiscard]] double potential_energy() const { return tally_.energy; }

  /// The inverse of the longest drift factor that their next `advance` may have.
  [[nodiscard]] double rate(double a) const;

  void exchange(Archive& archive);

  struct Tally {
    Index particles = 0, gas = 0, returning = 0;
    double energy = 0;
    Vec3d pull{};         ///< The force of the rest on them.
    double approach = 0;  ///< The greatest closing speed over distance.
    double tide = 0;      ///< The greatest G M / r^3.

    PARALLAX_KERNEL void merge(const Tally& other) {
      particles += other.particles;
      gas += other.gas;
      returning += other.returning;
      energy += other.energy;
      pull += other.pull;
      approach = exec::max(approach, other.approach);
      tide = exec::max(tide, other.tide);
    }
  };

 private:
  /// Sets their accelerations and the tally, and kicks them by the factor.
  void pull_towards(const Bulk& bulk, double kick_factor);
  [[nodiscard]] double farthest_from(const Particles& near) const;

  Gravity gravity_;
  Particles& particles_;
  Tally tally_;
  double return_radius_ = 0;
};

}  // namespace parallax::run
