#pragma once

#include "engine/app/energy.hpp"
#include "engine/app/trace.hpp"
#include "engine/integrator/module.hpp"

namespace parallax::run {

/// Receives what a run produces. Every call but `stage` comes when all particles are in step.
class Observer {
 public:
  virtual ~Observer() = default;

  /// `distant` are the rest of an open run's particles: see `DistantParticles`.
  virtual void snapshot(const Particles& particles, const Particles& distant,
                        const domain::Domains& domains, double time, double a) = 0;
  virtual void energy(const EnergyRecord& /*record*/) {}
  virtual void log(const LogRow& /*row*/) {}

  [[nodiscard]] virtual bool traces_stages() const { return false; }

  /// After each stage of every step.
  virtual void stage(const StageState& /*state*/) {}
};

}  // namespace parallax::run
