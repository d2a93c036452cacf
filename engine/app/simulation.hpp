#pragma once

#include "engine/app/stages.hpp"

namespace parallax::run {

/// Counts are of all ranks.
struct StepSummary {
  std::int64_t step;
  double time;
  Index active;
  std::int64_t interactions;
  bool wrote_output;
  std::map<std::string, std::string> module_columns;  ///< See `StepCost`.
  std::vector<double> stage_seconds;                  ///< On this rank.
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

/// Takes a problem through its steps, and times their stages. The problem must outlive it.
class Simulation {
 public:
  Simulation(const Problem& problem, io::ParticleArrays&& ic, Observer& observer, Timers& timers);
  Simulation(const Problem& problem, Archive& checkpoint, Observer& observer, Timers& timers);

  /// Between two steps. Changes no state.
  void save(Archive& archive);

  /// Logs what the modules will do.
  void announce() const;

  StepSummary step();

  [[nodiscard]] bool finished() const { return step_.number > 0 && step_.time_line.finished(); }
  [[nodiscard]] Index own_particles() const { return step_.particles.size(); }
  [[nodiscard]] const Effort& effort() const { return effort_; }
  [[nodiscard]] const TimeLine& time_line() const { return step_.time_line; }

 private:
  Simulation(const Problem& problem, Observer& observer, Timers& timers);
  void make_modules(const Problem& problem, bool holds_entropies);
  void exchange_particles(Archive& archive);
  void run_stage(int number);

  Observer& observer_;
  Step step_;
  std::optional<Modules> modules_;
  Effort effort_{.stages = std::vector<Effort::Stage>(stages().size())};
};

}  // namespace parallax::run
