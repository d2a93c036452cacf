#include "engine/app/simulation.hpp"

#include <algorithm>
#include <cmath>

#include "engine/analysis/plan.hpp"
#include "engine/io/transfer.hpp"
#include "engine/io/transfer_baryons.hpp"

namespace parallax::run {
namespace {

/// The tree is rebuilt once it has served this many updates per particle. That keeps the cost of
/// building in proportion to the active particles.
constexpr double kUpdatesPerBuild = 0.75;

/// Likewise while stars wait to be born.
constexpr double kUpdatesPerBirth = 0.25;

/// Without a tree, the order matters only to the cache.
constexpr int kMeshStepsPerSort = 8;

std::vector<double> stops_of(const RunConfig& config) {
  std::vector<double> stops;
  std::ranges::set_union(config.output.times, config.time.pauses, std::back_inserter(stops));
  return stops;
}

/// Of the groups in which black holes are seeded, whatever the run's analysis asks for.
std::optional<fof::Linking> linking_for_seeds(const Problem& problem) {
  RunConfig config = problem.config;
  if (!config.subgrid.black_holes.enabled || !config.subgrid.black_holes.seeding) return {};
  config.analysis = {};
  config.analysis.products = {Product::kGroups};
  const AnalysisConfig groups = analysis::make_plan(config, problem.frame, problem.census).config;
  return {{*groups.linking_length, 1U << groups.linking_types.front(), groups.min_members}};
}

}  // namespace

std::span<const Simulation::Stage> Simulation::stages() {
  static constexpr Stage kStages[] = {
      {"plan", &Simulation::plan},
      {"births", &Simulation::settle_births},
      {"drift", &Simulation::drift_all},
      {"sort", &Simulation::sort},
      {"build", &Simulation::build_or_refit},
      {"mesh", &Simulation::mesh_force},
      {"short_range", &Simulation::short_range_force},
      {"density", &Simulation::density},
      {"gradients", &Simulation::gradients},
      {"conduction", &Simulation::conduct},
      {"hydro_force", &Simulation::hydro_force},
      {"closing_kick", &Simulation::close_steps},
      {"cooling", &Simulation::cool},
      {"stars", &Simulation::evolve_stars},
      {"black_holes", &Simulation::evolve_black_holes},
      {"output", &Simulation::output},
      {"opening_kick", &Simulation::open_steps},
  };
  return kStages;
}

Simulation::Simulation(const Problem& problem, Observer& observer, Timers& timers)
    : config_(problem.config),
      gravity_constant_(problem.code_units() ? 1 : kGravity),
      background_(config_.cosmology && !config_.periodic && config_.gravity.uses_tree()
                      ? config_.cosmology->omega_m * kHubble * kHubble / 2
                      : 0),
      centre_(problem.census.centre_of_mass()),
      first_particles_(static_cast<Index>(problem.census.count())),
      first_gas_(static_cast<Index>(problem.census.counts[kGasType])),
      first_mass_(problem.census.mass()),
      observer_(observer),
      timers_(timers),
      distant_({config_.gravity.uses_tree() ? gravity_constant_ : 0, background_, centre_}),
      time_line_(Expansion(config_.cosmology), *config_.time.start, *config_.time.max_step,
                 stops_of(config_)),
      domains_(config_.memory_imbalance),
      energy_(config_.hydro.gamma) {
  if (problem.tables) galaxies_.emplace(config_, problem.tables, linking_for_seeds(problem));
}

Simulation::Simulation(const Problem& problem, io::ParticleArrays&& ic, Observer& observer,
                       Timers& timers)
    : Simulation(problem, observer, timers) {
  particles_ = upload_particles(ic, problem.frame, scale_factor());
  if (first_gas_ > 0)
    upload_gas(ic, GasUnits::at(config_, scale_factor()), config_.hydro.mhd, particles_);
  if (galaxies_) {
    upload_baryons(std::exchange(ic.baryons, {}), config_, particles_);
    galaxies_->start(particles_);
  }
  holds_entropies_ = ic.entropies;
  particles_.clear_forces();
  set_up_forces();
}

Simulation::Simulation(const Problem& problem, Archive& checkpoint, Observer& observer,
                       Timers& timers)
    : Simulation(problem, observer, timers) {
  exchange_particles(checkpoint);
  set_up_forces();
  exchange_state(checkpoint);
  if (steps_open_) return;
  plan_ = {.active = Selection::all(particles_.size()),
           .mesh = mesh_.has_value(),
           .tree = has_bins(),
           .drift = true};
  plan_.gas = hydro_ && hydro_->pick_active(particles_, plan_.active);
  kick_open();
}

void Simulation::set_up_forces() {
  const bool counts_work = !domain::alone() && (config_.gravity.uses_tree() || first_gas_ > 0);
  if (const Index size = counts_work ? particles_.size() : 0; particles_.work.size() != size) {
    particles_.work = exec::Buffer<float>(size);
    exec::fill(particles_.work.view(), 0);
  }
  const GravityConfig& gravity = config_.gravity;
  if (gravity.uses_mesh()) {
    mesh_.emplace(particles_, gravity, gravity_constant_);
  }
  if (gravity.uses_tree()) {
    short_range_.emplace(gravity_constant_, mesh_ ? std::optional(mesh_->cut()) : std::nullopt,
                         gravity.tolerance);
  }
  if (first_gas_ > 0) hydro_.emplace(config_.hydro);
}

StepSummary Simulation::step() {
  const auto book_stage_times = [&](double sign) {
    Timers::Node& timers = timers_.current();
    for (std::size_t s = 0; steps_ > 0 && s < stages().size(); ++s)
      effort_.stages[s].seconds += sign * timers[stages()[s].name].seconds;
  };
  book_stage_times(-1);
  if (steps_ > 0) time_line_.advance(shortest_bin());
  for (auto spent = effort_.stages.begin(); const Stage& stage : stages()) {
    const Timers::Scope scope(timers_, stage.name);
    const domain::Traffic before = domain::traffic();
    const std::int64_t downloaded = exec::counters().bytes_from_device;
    (this->*stage.run)();
    const auto number = static_cast<int>(&stage - stages().data());
    const bool fitted = stage.run == &Simulation::build_or_refit && plan_.tree;
    observer_.stage({steps_, number, stage.name, time_line_.time(), &stage == &stages().back(),
                     time_line_.finished(), particles_, fitted ? &tree_ : nullptr,
                     fitted ? age().drift : 0});
    if (steps_ == 0) continue;
    spent->wait_seconds += domain::traffic().wait_seconds - before.wait_seconds;
    spent->bytes_from_device += exec::counters().bytes_from_device - downloaded;
    spent++->bytes_sent += domain::traffic().bytes_sent - before.bytes_sent;
  }
  book_stage_times(1);
  if (steps_ > 0) effort_.work += work_of_step();
  return {
      steps_++,
      time_line_.time(),
      has_bins() ? plan_.all_active : all_particles(),
      domain::total(exec::sum_of(plan_.interactions) + (plan_.gas ? hydro_->interactions() : 0)),
      !outputs_due().empty(),
      plan_.conduction};
}

double Simulation::work_of_step() const {
  const double each =
      (plan_.sort ? domain::kWorkPerSort : 0) + (plan_.mesh ? domain::kWorkPerMeshForce : 0);
  const double updates = plan_.tree ? static_cast<double>(plan_.active.count) : 0;
  const double gas =
      plan_.gas ? hydro_->work_per_update() * static_cast<double>(hydro_->active().count) : 0;
  return static_cast<double>(exec::sum_of(plan_.interactions)) + gas +
         domain::kWorkPerUpdate * updates + each * static_cast<double>(particles_.size());
}

double Simulation::scale_factor() const {
  return time_line_.expansion().scale_factor(time_line_.time());
}

int Simulation::shortest_bin() const { return std::max({deepest_bin_, mesh_bin_, distant_bin_}); }

tree::Age Simulation::age() const { return {time_line_.drift_since(last_drift_), speed_}; }

std::vector<double> Simulation::outputs_due() const {
  std::vector<double> due;
  std::ranges::copy_if(time_line_.stops_reached(), std::back_inserter(due), [&](double stop) {
    return std::ranges::binary_search(config_.output.times, stop);
  });
  return due;
}

void Simulation::plan() {
  const int level = time_line_.level();
  plan_ = {.active = active_set_.at(particles_, level), .mesh = mesh_ && mesh_bin_ >= level};
  if (level == 0) {
    const bool output = !outputs_due().empty();
    if (steps_in_sync_++ % config_.output.energy_every == 0 || output) plan_.potential_energy = 0.0;
  }
  plan_.all_active = level == 0 ? all_particles() : domain::total(plan_.active.count);
  plan_.tree = has_bins() && plan_.all_active > 0;
  updates_on_tree_ += plan_.all_active;
  const tree::Age tree_age = age();
  const double lifetime = galaxies_ && galaxies_->expecting() ? kUpdatesPerBirth : kUpdatesPerBuild;
  const bool worn =
      static_cast<double>(updates_on_tree_) > lifetime * static_cast<double>(all_particles()) ||
      tree_age.drift * tree_age.speed > tree::kLongestTravel * smallest(particles_.frame.sides());
  const bool unbalanced =
      steps_ == 1 && !domain::alone();  // Only now is each particle's work known.
  plan_.drift = level <= distant_bin_ || plan_.mesh || !tree_valid_ || worn || unbalanced;
}

void Simulation::recount_active() {
  active_set_.forget();
  plan_.active = active_set_.at(particles_, time_line_.level());
  plan_.all_active = domain::total(plan_.active.count);
  plan_.tree = plan_.all_active > 0;
}

void Simulation::drift_all() {
  if (!plan_.drift) return;
  if (distant_.count() > 0)
    distant_.advance(particles_, age().drift, time_line_.kick_since(last_drift_));
  drifted_speed2_ = drift(particles_, age().drift);
  const bool reviewed = distant_.count() > 0 && time_line_.level() <= distant_bin_;
  if (distant_.give_back(particles_, time_line_.level(),
                         reviewed ? std::optional(outlook()) : std::nullopt)) {
    drifted_speed2_ = drift(particles_, 0);
    domains_ = domain::Domains(config_.memory_imbalance);
    recount_active();
  }
  last_drift_ = time_line_.now();
  tree_valid_ = false;
}

void Simulation::sort() {
  // A rank's footprint on the mesh is small only while its particles are at home.
  const bool for_mesh =
      plan_.mesh && (!domain::alone() || (!has_bins() && steps_ % kMeshStepsPerSort == 0));
  plan_.sort = (plan_.tree && !tree_valid_) || for_mesh;
  if (!plan_.sort) return;
  ++sorts_;
  if (time_line_.level() == 0) sorts_before_ = std::exchange(sorts_, 0);
  sort_into_domains();

  Blur found = blur();
  if (!config_.periodic && (found.gravity.found || found.gas_at_risk) && set_outliers_aside())
    found = blur();
  if (steps_ == 0 && first_gas_ > 0 && !config_.periodic) return resolve_new_gas(found);
  if (found.gas.found && bears_unresolved_gas()) found.gas = {};
  require_resolved(found, particles_.frame, steps_);
}

Blur Simulation::blur() const {
  return find_blur(particles_, gravity::Softening::at(config_.gravity, scale_factor()),
                   !config_.periodic && hydro_);
}

Outlook Simulation::outlook() const {
  const Expansion& expansion = time_line_.expansion();
  const double now = expansion.to_line(time_line_.time());
  const double left = std::max(expansion.to_line(config_.time.end) - now, 0.0);
  const bool attracts = short_range_.has_value();
  return {.duration = expansion.drift(now, left),
          .gravity = attracts ? gravity_constant_ * expansion.scale_factor(config_.time.end) : 0,
          .softening =
              attracts ? gravity::Softening::at(config_.gravity, scale_factor()).smallest() : 0,
          .gamma = hydro_ ? config_.hydro.gamma : 0,
          .scale_factor = scale_factor(),
          .first_step = steps_ == 0,
          .holds_entropies = holds_entropies_};
}

bool Simulation::set_outliers_aside() {
  const float finest = gravity::Softening::at(config_.gravity, scale_factor()).smallest();
  if (!distant_.take_from(particles_, finest, outlook())) return false;
  keys_.reset();
  domains_ = domain::Domains(config_.memory_imbalance);
  sort_into_domains();
  recount_active();
  return true;
}

void Simulation::sort_into_domains() {
  domains_.sort(particles_, keys_,
                domain::kWorkPerSort * static_cast<float>(std::max(sorts_, sorts_before_)) +
                    (mesh_ ? std::ldexp(domain::kWorkPerMeshForce, mesh_bin_) : 0));
  active_set_.forget();
  plan_.active = active_set_.at(particles_, time_line_.level());
}

void Simulation::build_or_refit() {
  if (plan_.tree && tree_valid_) {
    tree_.refit(particles_, {last_kicked_.view(), last_kicked_.size()}, age().drift);
    for (const auto* others : {&last_woken_, &last_touched_}) {
      if (others->size() > 0)
        tree_.refit(particles_, {others->view(), others->size()}, age().drift);
    }
    tree_.relabel(particles_, {last_touched_.view(), last_touched_.size()});
  } else if (plan_.tree) {
    tree_.build(particles_, keys_->view());
    if (hydro_) hydro_->note_new_tree();
    tree_valid_ = true;
    updates_on_tree_ = 0;
  }
  keys_.reset();
}

void Simulation::mesh_force() {
  if (!plan_.mesh) return;
  const double energy = mesh_->accelerate(particles_, plan_.potential_energy.has_value(), timers_);
  if (plan_.potential_energy) *plan_.potential_energy += energy;
}

void Simulation::short_range_force() {
  if (!plan_.tree || !short_range_) return;
  const domain::Owners owners = domains_.owners(particles_.frame);
  gravity::ShortRange::Request request{
      .active = plan_.active,
      .age = age(),
      .softening =
          resolvable(gravity::Softening::at(config_.gravity, scale_factor()), particles_.frame)};
  if (steps_ == 0 && !mesh_) {
    request.estimate = true;
    plan_.interactions =
        short_range_->accelerate(particles_, tree_, owners, request, timers_).interactions;
    request.estimate = false;
  }
  request.with_energy = plan_.potential_energy.has_value();
  auto [interactions, energy] =
      short_range_->accelerate(particles_, tree_, owners, request, timers_);
  std::ranges::copy(interactions, std::back_inserter(plan_.interactions));
  if (background_ > 0) {
    energy -= background_ / 2 *
              add_background(particles_, plan_.active, centre_, background_, request.age.drift);
  }
  if (plan_.potential_energy) *plan_.potential_energy += energy;
}

void Simulation::output() {
  if (time_line_.level() > 0) return;
  const double a = scale_factor();
  if (plan_.potential_energy)
    plan_.potential_energy = domain::total(*plan_.potential_energy) + distant_.potential_energy();
  const auto record =
      energy_.update(particles_, distant_.particles(), time_line_.time(), a, plan_.potential_energy,
                     galaxies_ ? galaxies_->weighted_energy() : 0);
  check_kicks();
  if (record) observer_.energy(*record);
  if (galaxies_) {
    auto inventory = subgrid::Inventory::of(particles_);
    if (distant_.count() > 0) inventory.merge(subgrid::Inventory::of(distant_.particles()));
    observer_.subgrid({time_line_.time(), inventory, galaxies_->ledger()});
  }
  for (const double time : outputs_due())
    observer_.snapshot(particles_, distant_.particles(), time, a);
}

}  // namespace parallax::run
