#pragma once

#include <optional>

#include "benchmarks/options.hpp"
#include "engine/app/simulation.hpp"

namespace parallax::benchmarks {

/// The states that are timed, each made when it is first needed.
class Boxes {
 public:
  explicit Boxes(Options options) : options_(std::move(options)) {}

  /// At z = 63, with the resolution of 64^3 particles in 50 Mpc/h.
  const io::ParticleSet& early();

  /// The early box, evolved to z = 0.
  const io::ParticleSet& clustered();

  /// Default settings, but steps so short that all particles are active in each, and the state
  /// barely changes while they are timed.
  [[nodiscard]] RunConfig full_steps(const io::ParticleSet& box) const;

 private:
  [[nodiscard]] RunConfig config_for(const io::ParticleSet& box) const;

  Options options_;
  std::optional<io::ParticleSet> early_, clustered_;
};

/// Keeps the last snapshot of a run.
class LastSnapshot : public run::Observer {
 public:
  io::ParticleArrays particles;

  void snapshot(const Particles& all, const Particles& distant, const domain::Domains& domains,
                double time, double a) override;
};

}  // namespace parallax::benchmarks
