#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "base/timers.hpp"
#include "engine/app/problem.hpp"
#include "engine/app/trace.hpp"
#include "engine/domain/domains.hpp"
#include "engine/integrator/active_set.hpp"
#include "engine/integrator/distant_particles.hpp"
#include "engine/integrator/energy.hpp"
#include "engine/integrator/motion.hpp"
#include "engine/integrator/resolution.hpp"
#include "engine/integrator/time_bins.hpp"
#include "engine/integrator/time_line.hpp"
#include "engine/physics/conduction/solve.hpp"
#include "engine/physics/gravity/mesh.hpp"
#include "engine/physics/gravity/short_range.hpp"
#include "engine/physics/sph/hydrodynamics.hpp"
#include "engine/physics/subgrid/galaxy_physics.hpp"
#include "engine/physics/subgrid/log.hpp"

namespace parallax::run {

/// Receives what a run produces, at the times when all particles are in step.
class Observer {
 public:
  virtual ~Observer() = default;
  /// `distant` are the rest of an open run's particles: see `DistantParticles`.
  virtual void snapshot(const Particles& particles, const Particles& distant, double time,
                        double a) = 0;
  virtual void energy(const EnergyRecord& record) = 0;
  virtual void subgrid(const SubgridRecord& /*record*/) {}

  /// After each stage of every step.
  virtual void stage(const StageState& /*state*/) {}
};

/// Counts are of all ranks.
struct StepSummary {
  std::int64_t step;  ///< Step 0 evaluates the first forces.
  double time;
  Index active;
  std::int64_t interactions;
  bool wrote_output;
  conduction::Outcome conduction;
};

/// What one rank has spent on the steps after the first, since the program started.
struct Effort {
  struct Stage {
    double seconds = 0;
    double wait_seconds = 0;
    std::int64_t bytes_sent = 0;
    std::int64_t bytes_from_device = 0;
  };

  double work = 0;  ///< Counted, in pair interactions.
  std::vector<Stage> stages;
};

/// Kick-drift-kick integration, in which the mesh force has a time bin of its own.
class Simulation {
 public:
  Simulation(const Problem& problem, io::ParticleArrays&& ic, Observer& observer, Timers& timers);
  Simulation(const Problem& problem, Archive& checkpoint, Observer& observer, Timers& timers);

  Simulation(const Simulation&) = delete;
  Simulation& operator=(const Simulation&) = delete;

  /// Between two steps. Changes no state.
  void save(Archive& archive);

  struct Stage {
    const char* name;
    void (Simulation::*run)();
  };

  /// What a step does, in order. Each stage has a timer of its name.
  static std::span<const Stage> stages();

  StepSummary step();

  [[nodiscard]] bool finished() const { return steps_ > 0 && time_line_.finished(); }
  [[nodiscard]] Index own_particles() const { return particles_.size(); }
  [[nodiscard]] const Effort& effort() const { return effort_; }
  [[nodiscard]] const TimeLine& time_line() const { return time_line_; }

 private:
  Simulation(const Problem& problem, Observer& observer, Timers& timers);
  void set_up_forces();
  void exchange_particles(Archive& archive);
  void exchange_state(Archive& archive);
  [[nodiscard]] std::vector<double> outputs_due() const;

  void plan();
  void settle_births();
  void drift_all();
  void sort();
  void build_or_refit();
  void mesh_force();
  void short_range_force();
  void density();
  void gradients();
  void conduct();
  void hydro_force();
  void close_steps();
  void cool();
  void evolve_stars();
  void evolve_black_holes();
  void output();
  void open_steps();

  [[nodiscard]] double scale_factor() const;
  [[nodiscard]] tree::Age age() const;
  [[nodiscard]] Index all_particles() const;  ///< But the distant ones, as in the next.
  [[nodiscard]] Index all_gas() const;
  [[nodiscard]] int shortest_bin() const;  ///< Whose step ends next.
  [[nodiscard]] subgrid::Instant instant() const;
  [[nodiscard]] subgrid::GalaxyPhysics::Turn turn();
  [[nodiscard]] double work_of_step() const;
  [[nodiscard]] bool has_bins() const { return short_range_ || hydro_; }
  void recount_active();
  void sort_into_domains();
  [[nodiscard]] Outlook outlook() const;
  [[nodiscard]] Blur blur() const;
  bool set_outliers_aside();  ///< Returns whether the frame has changed.
  void resolve_new_gas(Blur found);
  sph::Clamped find_densities();
  bool bears_unresolved_gas();
  void check_supports(const sph::Clamped& clamped);
  void check_conduction() const;
  BinResult find_bins(const StepRules& rules);
  void choose_bins();
  void wake_neighbours();
  void kick_open();
  void kick_due(double (TimeLine::*half_step)(int, Force) const, const char* stage);
  /// Takes in the results of the drift and the kicks so far. Call it after a wait for the device.
  void check_kicks();
  void note_kick(const KickResult& result, const char* force_stage, const char* stage);
  void stop_at(const Offender& offender, const char* stage, const char* problem) const;

  RunConfig config_;
  double gravity_constant_;
  double background_;  ///< The strength for `add_background`; zero unless an open run expands.
  Vec3d centre_;
  Index first_particles_, first_gas_;
  double first_mass_;
  Observer& observer_;
  Timers& timers_;
  Particles particles_;
  DistantParticles distant_;
  TimeLine time_line_;
  domain::Domains domains_;
  tree::Tree tree_;
  ActiveSet active_set_;
  std::optional<gravity::Mesh> mesh_;
  std::optional<gravity::ShortRange> short_range_;
  std::optional<sph::Hydrodynamics> hydro_;
  std::optional<subgrid::GalaxyPhysics> galaxies_;
  bool holds_entropies_ = false;  ///< Until the first densities are known.
  int unresolved_gas_steps_ = 0;
  bool warned_of_wide_ = false;
  EnergyBalance energy_;
  Effort effort_{.stages = std::vector<Effort::Stage>(stages().size())};

  // What the next step depends on, beside the particles.
  std::int64_t steps_ = 0;
  std::int64_t steps_in_sync_ = 0;
  bool steps_open_ = false;  ///< False at the end, from where a restart may go on.
  int mesh_bin_ = 0;
  float mesh_acceleration_ = 0;  ///< The greatest.
  int deepest_bin_ = 0;
  int distant_bin_ = 0;
  TimeLine::Tick last_drift_ = 0;
  TimeLine::Tick last_conduction_ = 0;
  double speed_ = 0;      ///< No particle has been faster since the last drift.
  int sorts_ = 0;         ///< In this longest step.
  int sorts_before_ = 0;  ///< In the last.
  bool tree_valid_ = false;
  Index updates_on_tree_ = 0;
  exec::Buffer<LocalIndex> last_kicked_, last_woken_;
  exec::Buffer<LocalIndex> last_touched_;  ///< By subgrid physics.

  /// What the stages of one step pass on.
  struct Plan {
    Selection active;
    Index all_active = 0;  ///< On all ranks.
    bool mesh = false;
    bool tree = false;
    bool gas = false;  ///< Whether any is active.
    bool conduct = false;
    bool drift = false;
    bool sort = false;
    std::optional<double> potential_energy{};  ///< Summed up on this rank, if it holds a value.
    std::vector<exec::Pending<std::int64_t>> interactions{};  ///< Of gravity, on this rank.
    conduction::Outcome conduction{};
  } plan_;
  struct UncheckedKick {
    exec::Pending<KickResult> result;
    const char *force_stage, *stage;
    bool by_mesh = false;
  };
  std::vector<UncheckedKick> kicks_;
  std::optional<exec::Pending<exec::Max<float>>> drifted_speed2_;
  std::optional<exec::Scratch<tree::Key>> keys_;  ///< From the sort to the build.
  exec::Buffer<float> energy_gradients_;          ///< From the gradients to the conduction.
};

}  // namespace parallax::run
