#include <algorithm>
#include <cmath>

#include "base/errors.hpp"
#include "engine/app/simulation.hpp"
#include "engine/integrator/time_bins.hpp"
#include "engine/physics/sph/kicks.hpp"

// The two half kicks of a step, and the choice of the next steps between them.
namespace parallax::run {
namespace {

/// Particles look ahead for masses of this share of all. So that they do not slow down for each
/// other, the share is that of a number of them, unless there are few.
constexpr double kLeastSharePassed = 1.0 / 512;
constexpr double kLeastParticlesPassed = 32;

}  // namespace

void Simulation::close_steps() {
  kick_due(&TimeLine::closing_kick, "closing_kick");
  if (galaxies_) check_kicks();  // Their searches need the greatest speed.
}

void Simulation::open_steps() {
  // At the end too, for a restart, unless the run has only evaluated forces.
  if (steps_ > 0 || !time_line_.finished()) {
    choose_bins();
    wake_neighbours();
  }
  kick_open();
}

void Simulation::kick_open() {
  steps_open_ = !time_line_.finished();
  if (steps_open_) {
    kick_due(&TimeLine::opening_kick, "opening_kick");
    // The first refit of a tree takes in all particles, and needs no list.
    exec::keep_first(plan_.active.list, plan_.drift ? 0 : plan_.active.count, last_kicked_);
    active_set_.prepare(particles_, time_line_.level_after(shortest_bin()));
  }
  check_kicks();
}

// A new tree does not know its motion yet, which is found only if the speeds call for it.
BinResult Simulation::find_bins(const StepRules& rules) {
  const bool looks = plan_.gas || looks_for_masses(config_);
  const auto exposed = [&](const BinResult& bins) {
    check_kicks();
    return looks && 2 * speed_ * bins.exposure > 1;
  };
  if (!looks || plan_.drift) {
    const BinResult bins = assign_bins(particles_, plan_.active, rules);
    if (!exposed(bins)) return bins;
  }
  const exec::Scratch<tree::BlockMotion> motion(plan_.drift ? tree_.blocks().size() : 0);
  const tree::NodeMaxima* supports =
      plan_.gas ? &hydro_->node_supports(particles_, tree_) : nullptr;
  const double share = std::clamp(kLeastParticlesPassed / static_cast<double>(first_particles_),
                                  kLeastSharePassed, 1 / kLeastParticlesPassed);
  const LookAhead look_ahead{
      rules.courses,
      plan_.drift ? tree_.view_with_motion(particles_, motion.view())
                  : tree_.view(particles_, age().drift),
      tree::Images::of(particles_.frame),
      supports != nullptr ? supports->view() : exec::View<const float>(),
      static_cast<float>(share * first_mass_),
      static_cast<float>(age().drift * age().speed / particles_.frame.length)};
  BinResult bins = assign_bins(particles_, plan_.active, rules, look_ahead);
  if (domain::alone() || !exposed(bins)) return bins;
  const float widest = supports != nullptr ? domain::greatest(supports->greatest()) : 0;
  bins.merge(look_across_ranks(particles_, plan_.active, look_ahead,
                               domains_.owners(particles_.frame), speed_, widest));
  return bins;
}

void Simulation::choose_bins() {
  const StepRules rules = StepRules::at(time_line_, config_, particles_, age().drift);
  const StepCriterion& criterion = rules.criterion;
  const BinResult bins = plan_.tree ? find_bins(rules) : BinResult{deepest_bin_};
  check_kicks();
  stop_at(bins.too_deep, "opening_kick", "needs a step below 2^-30 of time.max_step");
  deepest_bin_ = bins.deepest;
  if (plan_.mesh) {
    mesh_bin_ = criterion.bin(mesh_acceleration_, static_cast<float>(mesh_->softening()));
    if (mesh_bin_ == kBins) {
      throw RunError("step {}: the mesh needs a step below 2^-30 of time.max_step", steps_);
    }
  }
  if (plan_.drift) {
    const double longest = rules.courses.longest_step * particles_.frame.length;
    distant_bin_ =
        std::min(bin_for(static_cast<float>(longest * distant_.rate(scale_factor()))), kBins - 1);
  }
  if (config_.time.global_step && has_bins()) {
    deepest_bin_ = mesh_bin_ = std::max(deepest_bin_, mesh_bin_);
    exec::fill(particles_.bin.view(), static_cast<std::uint8_t>(deepest_bin_));
  }
}

void Simulation::kick_due(double (TimeLine::*half_step)(int, Force) const, const char* stage) {
  const double drifted = age().drift;
  KickFactors factors{};
  if (plan_.mesh) {
    factors.fill(static_cast<float>((time_line_.*half_step)(mesh_bin_, Force::kGravity)));
    kicks_.push_back({kick(particles_, Selection::all(particles_.size()),
                           particles_.mesh_acceleration.view(), factors, drifted),
                      "mesh", stage, true});
  }
  const auto by_bin = [&](Force force) {
    for (int bin = time_line_.level(); bin <= deepest_bin_; ++bin)
      factors[bin] = static_cast<float>((time_line_.*half_step)(bin, force));
    return factors;
  };
  if (plan_.tree && short_range_) {
    kicks_.push_back({kick(particles_, plan_.active, particles_.short_acceleration.view(),
                           by_bin(Force::kGravity), drifted),
                      "short_range", stage});
  }
  if (plan_.gas) {
    kicks_.push_back({kick_gas(particles_, hydro_->active(), by_bin(Force::kGas), drifted),
                      "hydro_force", stage});
  }
}

void Simulation::check_kicks() {
  if (const auto drifted = std::exchange(drifted_speed2_, {}))
    speed_ = std::sqrt(domain::merged(drifted->get()).value);
  for (const UncheckedKick& kick : std::exchange(kicks_, {})) {
    const KickResult result = domain::merged(kick.result.get());
    note_kick(result, kick.force_stage, kick.stage);
    if (kick.by_mesh) mesh_acceleration_ = std::sqrt(result.acceleration2);
  }
}

void Simulation::note_kick(const KickResult& result, const char* force_stage, const char* stage) {
  stop_at(result.bad_acceleration, force_stage, "has a non-finite acceleration or rate");
  stop_at(result.bad_velocity, stage, "has a non-finite or runaway velocity");
  speed_ = std::max<double>(speed_, std::sqrt(result.speed2));
}

void Simulation::stop_at(const Offender& offender, const char* stage, const char* problem) const {
  if (!offender.found) return;
  throw RunError("step {}, stage {}: particle {} {}", steps_, stage, offender.id, problem);
}

}  // namespace parallax::run
