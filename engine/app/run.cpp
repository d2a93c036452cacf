#include "engine/app/run.hpp"

#include <unistd.h>

#include <iostream>

#include "base/errors.hpp"
#include "base/log.hpp"
#include "base/output_lock.hpp"
#include "engine/app/checkpoint_clock.hpp"
#include "engine/app/input_file.hpp"
#include "engine/app/memory_need.hpp"
#include "engine/app/output_folder.hpp"
#include "engine/app/progress.hpp"
#include "engine/app/restart.hpp"
#include "engine/app/run_record.hpp"
#include "engine/io/checkpoints.hpp"

namespace parallax::run {
namespace {

/// The parts of a run around its simulation.
struct Run {
  Timers& timers;
  CheckpointClock& clock;
  io::Checkpoints& checkpoints;
  const Problem& problem;
  RunRecord record;
  OutputFolder folder;

  /// Returns false if it had to stop early.
  bool evolve(Simulation& simulation) {
    const TimeLine& time_line = simulation.time_line();
    // mpirun gives its ranks a terminal even when it writes to a log.
    Progress progress(std::cout, domain::alone() && isatty(STDOUT_FILENO) != 0,
                      time_line.expansion().comoving());
    folder.start_counting();
    for (bool first = true; !simulation.finished(); first = false) {
      const Stopwatch stopwatch;
      const StepSummary summary = step(simulation);
      if (first) record.survey(simulation);
      if (first || summary.wrote_output) write_record("running");
      if (domain::leads())
        progress.update(summary.step, summary.time, time_line.fraction_done(),
                        timers.root().seconds);

      using Verdict = CheckpointClock::Verdict;
      const Verdict verdict =
          summary.step >= problem.config.checkpoints.last_step.value_or(summary.step + 1)
              ? Verdict::kSaveAndStop
              : domain::greatest(clock.after_step(stopwatch.seconds(), timers.root().seconds));
      // The last checkpoint lets a finished run be extended.
      const bool wanted = simulation.finished()
                              ? problem.config.checkpoints.enabled && summary.step > 0
                              : verdict != Verdict::kGoOn;
      if (wanted) save(simulation);
      if (verdict == Verdict::kSaveAndStop) break;
    }
    record.survey(simulation);
    return simulation.finished();
  }

  StepSummary step(Simulation& simulation) {
    const Timers::Scope scope(timers, "steps");
    const StepSummary summary = simulation.step();
    record.count(summary);
    folder.step(summary);
    return summary;
  }

  void save(Simulation& simulation) {
    const Timers::Scope scope(timers, "checkpoint");
    const Stopwatch stopwatch;
    checkpoints.save(simulation.own_particles(), [&](Archive& archive) {
      save_problem(archive, problem, simulation.time_line());
      record.exchange(archive);
      folder.exchange(archive);
      simulation.save(archive);
    });
    folder.start_counting();
    clock.saved(stopwatch.seconds(), timers.root().seconds);
  }

  void write_record(std::string_view status) {
    folder.write_record(record.json(status, folder, timers.root()));
  }

  void write_failure(const std::exception& error) {
    try {
      exec::finish();  // A device that has failed says so here, and not when the timers are read.
    } catch (const RunError& also) {
      logging::warn("{}", also.what());
    }
    nlohmann::ordered_json failed = record.json("failed", folder, timers.root());
    failed["error"] = error.what();
    try {
      folder.write_record(failed);
    } catch (const std::exception& also) {
      logging::warn("{}", also.what());
    }
  }
};

}  // namespace

void run_simulation(const RunConfig& config, bool restart, const exec::DeviceInfo& device) {
  if (config.exact && !device.objection_to_exact.empty())
    throw InputError("{} {}: {}", kNoExactMode, device.name, device.objection_to_exact);
  exec::exact() = config.exact;
  Timers timers;
  CheckpointClock clock(config.checkpoints);
  std::optional<Timers::Scope> setup(std::in_place, timers, "setup");
  std::optional<OutputLock> lock;
  if (domain::leads()) lock.emplace(config.output.dir, "output.dir");
  io::Checkpoints checkpoints(config.output.dir / kCheckpointFolder);
  std::unique_ptr<Archive> checkpoint = restart ? checkpoints.open_newest() : nullptr;
  io::ParticleSet ic = restart ? io::ParticleSet{} : read_ic(config, require_memory_for_run);
  Problem problem = restart ? restore_problem(*checkpoint, config) : resolve(config, ic);
  require_memory_for_run(problem.config, problem.census.counts);
  if (restart) {
    logging::info("going on from {}", checkpoints.last_good().string());
    problem.inputs = {config.file, checkpoints.last_good()};
  }
  Run run{timers, clock, checkpoints, problem, {problem, device}, {problem, checkpoint.get()}};
  if (restart) run.record.exchange(*checkpoint);
  logging::info("{} particles, from {} to {}", problem.census.count(), *problem.config.time.start,
                problem.config.time.end);

  bool finished = false;
  try {
    Simulation simulation = restart
                                ? Simulation(problem, *checkpoint, run.folder, timers)
                                : Simulation(problem, std::move(ic.particles), run.folder, timers);
    checkpoint.reset();
    setup.reset();
    simulation.announce();
    if (simulation.finished() && run.folder.record_says_completed())
      return logging::info("the run has already finished");
    finished = run.evolve(simulation);
  } catch (const std::exception& error) {
    run.write_failure(error);
    throw;
  }
  run.write_record(finished ? "completed" : "interrupted");
  if (!finished && domain::leads())
    throw RunError(
        "stopped by a signal, the wall-clock limit or run.last_step, with a checkpoint: go on with "
        "--restart");
  logging::info("finished in {:.2f} s; output is in {}", timers.root().seconds,
                config.output.dir.string());
}

}  // namespace parallax::run
