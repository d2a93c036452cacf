#include <algorithm>
#include <cmath>

#include "base/errors.hpp"
#include "engine/run/gas_motion.hpp"
#include "engine/run/simulation.hpp"
#include "engine/run/time_bins.hpp"

// The two half kicks of a step, and the choice of the next steps between them.
namespace parallax::run {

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
    active_set_.prepare(particles_, time_line_.level_after(std::max(deepest_bin_, mesh_bin_)));
  }
  check_kicks();
}

void Simulation::choose_bins() {
  const StepCriterion criterion = StepCriterion::at(time_line_, config_.time.accuracy);
  BinResult bins{deepest_bin_, {}};
  if (plan_.tree) {
    bins = assign_bins(particles_, plan_.active, criterion,
                       gravity::Softening::at(config_.gravity, scale_factor()),
                       GasCriterion::at(time_line_, config_.hydro));
  }
  check_kicks();
  stop_at(bins.too_deep, "opening_kick", "needs a step below 2^-30 of time.max_step");
  deepest_bin_ = bins.deepest;
  if (plan_.mesh) {
    mesh_bin_ = criterion.bin(mesh_acceleration_, static_cast<float>(mesh_->softening()));
    if (mesh_bin_ == kBins) {
      throw RunError("step {}: the mesh needs a step below 2^-30 of time.max_step", steps_);
    }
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
