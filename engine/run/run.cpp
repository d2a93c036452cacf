#include "engine/run/run.hpp"

#include <unistd.h>

#include <iostream>

#include "engine/core/log.hpp"
#include "engine/run/output_folder.hpp"
#include "engine/run/progress.hpp"
#include "engine/run/run_record.hpp"

namespace parallax::run {
namespace {

void announce(const Problem& problem) {
  const RunConfig& config = problem.config;
  const GravityConfig& gravity = config.gravity;
  logging::info("{} particles, gravity {}{}, from {} to {}", problem.particles.size(),
                kGravityMethodNames[static_cast<int>(gravity.method)],
                gravity.uses_mesh() ? fmt::format(" on a mesh of {}", gravity.mesh) : "",
                *config.time.start, config.time.end);
  for (std::size_t type = 0; type < gravity.softening.size(); ++type) {
    if (problem.counts[type] == 0) continue;
    logging::info("type {}: {} particles, softening {:g} {}", type, problem.counts[type],
                  gravity.softening[type], problem.code_units() ? "code units" : "kpc/h");
  }
}

void evolve(Simulation& simulation, OutputFolder& folder, RunRecord& record, Timers& timers) {
  const TimeLine& time_line = simulation.time_line();
  Progress progress(std::cout, isatty(STDOUT_FILENO) != 0, time_line.expansion().comoving());
  const Timers::Scope scope(timers, "steps");
  folder.start_counting();
  while (!simulation.finished()) {
    const StepSummary summary = simulation.step();
    record.count(summary);
    folder.step(summary, timers.root()["steps"]);
    if (summary.step == 0) folder.write_record(record.json("running", folder, timers.root()));
    progress.update(summary.step, summary.time, time_line.fraction_done(), timers.root().seconds);
  }
}

}  // namespace

void run_simulation(const RunConfig& config, const exec::DeviceInfo& device) {
  Timers timers;
  std::optional<Timers::Scope> setup(std::in_place, timers, "setup");
  Problem problem = resolve(config, io::read_snapshot(config.ic_file));
  RunRecord record(problem, device);
  OutputFolder folder(problem);
  announce(problem);
  try {
    Simulation simulation(std::move(problem), folder, timers);
    setup.reset();
    evolve(simulation, folder, record, timers);
  } catch (const std::exception& error) {
    nlohmann::ordered_json failed = record.json("failed", folder, timers.root());
    failed["error"] = error.what();
    try {
      folder.write_record(failed);
    } catch (const std::exception& also) {
      logging::warn("{}", also.what());
    }
    throw;
  }
  folder.write_record(record.json("completed", folder, timers.root()));
  logging::info("finished in {:.2f} s; output is in {}", timers.root().seconds,
                config.output.dir.string());
}

}  // namespace parallax::run
