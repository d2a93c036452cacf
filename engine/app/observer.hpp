#pragma once

#include <string>
#include <vector>

#include "engine/app/energy.hpp"
#include "engine/app/trace.hpp"

namespace parallax::run {

/// Receives what a run produces. Every call but `stage` comes when all particles are in step.
class Observer {
 public:
  virtual ~Observer() = default;

  /// `distant` are the rest of an open run's particles: see `DistantParticles`.
  virtual void snapshot(const Particles& particles, const Particles& distant, double time,
                        double a) = 0;
  virtual void energy(const EnergyRecord& record) = 0;

  /// A row for the log of each module that has one, in their order.
  virtual void logs(const std::vector<std::string>& /*rows*/) {}

  /// After each stage of every step.
  virtual void stage(const StageState& /*state*/) {}
};

}  // namespace parallax::run
