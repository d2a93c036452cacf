#pragma once

#include <optional>
#include <vector>

#include "engine/domain/domains.hpp"
#include "engine/integrator/active_set.hpp"
#include "engine/integrator/kick_checks.hpp"
#include "engine/tree/tree.hpp"

namespace parallax::run {

class Module;

/// A number of particles on all ranks, and the gas among them.
struct Count {
  Index particles = 0, gas = 0;
};

/// What the stages of one step decide and pass on. Each step starts with a new one.
struct StepPlan {
  Selection active;
  Index all_active = 0;  ///< On all ranks.
  bool mesh = false;     ///< Whether the mesh's force is due.
  bool tree = false;     ///< Whether any particle's own bin is due, which takes a tree.
  bool drift = false;
  bool sort = false;
  bool build = false;
  bool awaits_sort = false;  ///< Whether something waits for a sort, which then comes sooner.
  bool touched = false;      ///< Whether any rank has `Step::touched` particles.
  std::optional<double> potential_energy{};  ///< Summed up on this rank, if it holds a value.
};

/// The state of a run at its current step, which the integrator and all modules share.
struct Step {
  TimeLine time_line;
  std::vector<double> output_times;
  domain::Domains domains;
  Timers& timers;
  Count initial;  ///< As in the IC.

  std::int64_t number = 0;          ///< Step 0 evaluates the first forces.
  std::int64_t number_in_sync = 0;  ///< Counts the steps at which all particles were active.
  StepPlan plan{};
  std::vector<Module*> modules{};

  Particles particles{};
  Particles distant{};  ///< The rest of an open run's particles: see `DistantParticles`.
  Count gained{}, set_aside{};
  ActiveSet active_set{};
  KickChecks kicks{number};
  TimeLine::Tick last_drift = 0;
  double energy_added = 0;  ///< By sources and sinks, each part times its scale factor.

  // Modules set these when they are made.
  bool uses_mesh = false;
  bool uses_bins = false;  ///< Whether particles have time bins of their own, and a tree.

  int deepest_bin = 0;  ///< Of any particle.
  int mesh_bin = 0, distant_bin = 0;

  tree::Tree tree{};
  bool tree_valid = false;

  /// Inactive particles for the next tree refit: those woken, and those changed by subgrid physics.
  exec::Buffer<LocalIndex> woken{}, touched{};

  [[nodiscard]] double scale_factor() const {
    return time_line.expansion().scale_factor(time_line.time());
  }
  [[nodiscard]] tree::Age age() const { return {time_line.drift_since(last_drift), kicks.speed()}; }
  [[nodiscard]] domain::Owners owners() const { return domains.owners(particles.frame); }

  /// The drift factor of a longest step, over the frame's length.
  [[nodiscard]] float longest_drift_per_length() const {
    const double a = scale_factor();
    return static_cast<float>(time_line.longest_interval() / (a * a * particles.frame.length));
  }

  /// The particles on all ranks, without the distant ones.
  [[nodiscard]] Count count() const {
    return {initial.particles + gained.particles - set_aside.particles,
            initial.gas + gained.gas - set_aside.gas};
  }

  /// The bin whose step ends next.
  [[nodiscard]] int shortest_bin() const { return std::max({deepest_bin, mesh_bin, distant_bin}); }

  [[nodiscard]] std::vector<double> outputs_due() const {
    std::vector<double> due;
    std::ranges::copy_if(time_line.stops_reached(), std::back_inserter(due), [&](double stop) {
      return std::ranges::binary_search(output_times, stop);
    });
    return due;
  }

  /// For when particles have come or gone.
  void recount_active() {
    active_set.forget();
    plan.active = active_set.at(particles, time_line.level());
    plan.all_active = domain::total(plan.active.count);
    plan.tree = plan.all_active > 0;
  }
};

}  // namespace parallax::run
