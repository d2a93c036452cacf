#include "engine/app/simulation.hpp"

#include <algorithm>
#include <numeric>

#include "engine/io/transfer.hpp"
#include "engine/particles/archive_frame.hpp"
#include "engine/particles/entries.hpp"

namespace parallax::run {
namespace {

int stage_named(std::string_view name) {
  return static_cast<int>(std::ranges::find(stages(), name, &Stage::name) - stages().begin());
}

const int kBuildStage = stage_named("build");

/// The mesh needs no tree, and by going first it can use the tree's memory. A trace keeps the
/// listed order, so that it compares with that of any build.
std::vector<int> order_of_stages(bool traced) {
  std::vector<int> order(stages().size());
  std::iota(order.begin(), order.end(), 0);
  if (exec::kLodges && !traced) std::swap(order[kBuildStage], order[stage_named("mesh")]);
  return order;
}

TimeLine time_line_of(const RunConfig& config) {
  std::vector<double> stops;
  std::ranges::set_union(config.output.times, config.time.pauses, std::back_inserter(stops));
  return {Expansion(config.cosmology), *config.time.start, *config.time.max_step, stops};
}

std::vector<double> seconds_by_stage(Timers& timers) {
  Timers::Node& node = timers.current();
  std::vector<double> seconds;
  seconds.reserve(stages().size());
  for (const Stage& stage : stages()) seconds.push_back(node[stage.name].seconds);
  return seconds;
}

}  // namespace

Simulation::Simulation(const Problem& problem, Observer& observer, Timers& timers)
    : observer_(observer),
      step_{time_line_of(problem.config),
            problem.config.output.times,
            domain::Domains(problem.config.memory_imbalance),
            timers,
            {static_cast<Index>(problem.census.count()),
             static_cast<Index>(problem.census.counts[kGasType])}} {
  step_.distant.add_records(
      std::make_shared<const Fields>(problem.config.fields(step_.initial.gas > 0)));
}

Simulation::Simulation(const Problem& problem, io::ParticleArrays&& ic, Observer& observer,
                       Timers& timers)
    : Simulation(problem, observer, timers) {
  Particles& particles = step_.particles;
  const bool holds_entropies = ic.entropies;
  particles = upload_particles(ic, problem.frame, step_.scale_factor());
  particles.add_records(step_.distant.fields);
  upload_records(std::exchange(ic, {}), *problem.config.time.start, step_.scale_factor(),
                 particles);
  particles.clear_forces();
  make_modules(problem, holds_entropies);
}

Simulation::Simulation(const Problem& problem, Archive& checkpoint, Observer& observer,
                       Timers& timers)
    : Simulation(problem, observer, timers) {
  step_.particles.add_records(step_.distant.fields);
  exchange_particles(checkpoint);
  make_modules(problem, false);
  modules_->exchange(checkpoint);
}

void Simulation::make_modules(const Problem& problem, bool holds_entropies) {
  modules_.emplace(step_, problem, observer_, holds_entropies);
  exec::Buffer<float>& work = step_.particles.work;
  const Index size = !domain::alone() && step_.uses_bins ? step_.particles.size() : 0;
  if (work.size() == size) return;
  work = exec::Buffer<float>(size);
  exec::fill(work.view(), 0);
}

void Simulation::save(Archive& archive) {
  exchange_particles(archive);
  modules_->exchange(archive);
}

void Simulation::exchange_particles(Archive& archive) {
  exchange_frame(archive, "frame", step_.particles.frame);
  exchange_columns_and_records(archive, std::string(Archive::kParticlePrefix), step_.particles);
}

void Simulation::announce() const {
  for (const Module* module : step_.modules) module->announce();
}

void Simulation::run_stage(int number) {
  const Stage& stage = stages()[number];
  const Timers::Scope scope(step_.timers, stage.name);
  const domain::Traffic before = domain::traffic();
  const std::int64_t downloaded = exec::counters().bytes_from_device;
  stage.run(modules_->all());
  const bool fitted = step_.plan.tree && number == kBuildStage;
  observer_.stage({step_.number, number, stage.name, step_.time_line.time(),
                   &stage == &stages().back(), step_.time_line.finished(), step_.particles,
                   fitted ? &step_.tree : nullptr, fitted ? step_.age().drift : 0});
  if (step_.number == 0) return;
  Effort::Stage& spent = effort_.stages[number];
  spent.wait_seconds += domain::traffic().wait_seconds - before.wait_seconds;
  spent.bytes_from_device += exec::counters().bytes_from_device - downloaded;
  spent.bytes_sent += domain::traffic().bytes_sent - before.bytes_sent;
}

StepSummary Simulation::step() {
  const bool first = step_.number == 0;
  const std::vector<double> before = seconds_by_stage(step_.timers);
  if (!first) step_.time_line.advance(step_.shortest_bin());
  for (const int number : order_of_stages(observer_.traces_stages())) run_stage(number);

  std::vector<double> seconds = seconds_by_stage(step_.timers);
  for (std::size_t i = 0; i < seconds.size(); ++i) {
    seconds[i] -= before[i];
    if (!first) effort_.stages[i].seconds += seconds[i];
  }
  StepCost cost{0, modules_->integrator().work()};
  for (const Module* module : step_.modules) module->summarise(cost);
  if (!first) effort_.work += cost.work;
  return {step_.number++,
          step_.time_line.time(),
          step_.uses_bins ? step_.plan.all_active : step_.count().particles,
          domain::total(cost.interactions),
          !step_.outputs_due().empty(),
          std::move(cost.columns),
          std::move(seconds)};
}

}  // namespace parallax::run
