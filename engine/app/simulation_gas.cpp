#include <cmath>

#include "base/errors.hpp"
#include "base/log.hpp"
#include "engine/app/simulation.hpp"
#include "engine/io/transfer.hpp"
#include "engine/physics/sph/density.hpp"
#include "engine/physics/sph/kicks.hpp"

// The stages of a step that only gas has.
namespace parallax::run {
namespace {

/// Of the gas. A few particles in a void may do with fewer neighbours, but not a whole region.
constexpr double kMostCappedShare = 0.05;

/// Of the thermal energy, in one solve.
constexpr double kMostConductionImbalance = 1e-5;

/// Gas that positions cannot tell apart takes a search of all its pairs.
constexpr Index kMostCrowdedGas = 20'000;

sph::Epoch epoch_at(const TimeLine& time_line, double gamma) {
  const Expansion& expansion = time_line.expansion();
  const double a = expansion.scale_factor(time_line.time());
  const double hubble = expansion.comoving() ? a * a * expansion.line_rate(a) : 0;
  return {static_cast<float>(a), static_cast<float>(std::pow(a, 5 - 3 * gamma)),
          static_cast<float>(std::sqrt(a)), static_cast<float>(hubble)};
}

}  // namespace

void Simulation::density() {
  const bool all_gas_is_here =
      domain::alone() && !galaxies_ && plan_.active.count == particles_.size();
  plan_.gas =
      hydro_ && hydro_->pick_active(particles_, plan_.active,
                                    all_gas_is_here ? std::optional(all_gas()) : std::nullopt);
  if (plan_.gas) check_supports(find_densities());
  if (steps_ > 0 || !hydro_) return;
  if (std::exchange(holds_entropies_, false)) {
    for (Particles* some : {&particles_, &distant_.particles()})
      turn_entropies_into_energies(*some, config_.hydro.gamma, scale_factor());
    // The pressures, and those of other ranks' particles, follow from them.
    if (plan_.gas) check_supports(find_densities());
  }
  sph::divide_fields_by_density(particles_);
  if (distant_.gas() > 0) sph::divide_fields_by_density(distant_.particles());
}

sph::Clamped Simulation::find_densities() {
  std::array<sph::Lag, kBins> lags{};
  for (int bin = 0; bin <= deepest_bin_; ++bin) {
    lags[bin] = {static_cast<float>(time_line_.closing_kick(bin, Force::kGravity)),
                 static_cast<float>(time_line_.closing_kick(bin, Force::kGas)),
                 static_cast<float>(time_line_.drift_in_step(bin))};
  }
  const CoolingConfig& cooling = config_.subgrid.cooling;
  const float softening = gravity::Softening::at(config_.gravity, scale_factor()).of(kGasType);
  const sph::Hydrodynamics::Moment moment{
      lags, static_cast<float>(time_line_.closing_kick(mesh_bin_, Force::kGravity)),
      time_line_.level(), epoch_at(time_line_, config_.hydro.gamma),
      cooling.enabled ? static_cast<float>(cooling.min_support) * softening : 0};
  return hydro_->density(particles_, {tree_, age(), domains_.owners(particles_.frame)}, moment,
                         timers_);
}

// Gas can only be set aside once it has a density. A frame that is too wide for the core still
// resolves the outskirts, so they find theirs in it, and the rest starts afresh in a narrower one.
void Simulation::resolve_new_gas(Blur found) {
  while (found.gas_at_risk || found.gravity.found) {
    if (found.crowded_gas > kMostCrowdedGas) {
      throw InputError(
          "{} gas particles lie closer than positions resolve in a domain of {:g}, so the gas that "
          "is distant from the start can find no density: remove the outermost particles from the "
          "IC",
          found.crowded_gas, particles_.frame.length);
    }
    tree_.build(particles_, keys_->view());
    hydro_->note_new_tree();
    if (hydro_->pick_active(particles_, plan_.active, std::nullopt)) find_densities();
    found = blur();
    const bool narrowed = (found.gas_at_risk || found.gravity.found) && set_outliers_aside();
    forget_supports(particles_);
    if (!narrowed) return require_resolved(found, particles_.frame, steps_);
    found = blur();
  }
}

// Particles that coincided part through all scales, which must not end a run. No output may show
// such gas, though.
bool Simulation::bears_unresolved_gas() {
  constexpr int kMostSteps = 4096;
  return steps_ > 0 && outputs_due().empty() && ++unresolved_gas_steps_ <= kMostSteps;
}

void Simulation::check_supports(const sph::Clamped& clamped) {
  if (clamped.narrower > 0 && !bears_unresolved_gas()) {
    throw RunError(
        "step {}, stage density: {} gas particles lie closer than positions resolve in a domain of "
        "{:g}",
        steps_, clamped.narrower, particles_.frame.length);
  }
  const std::int64_t capped = clamped.wider;
  if (capped == 0) return;
  const bool periodic = particles_.frame.periodic;
  const double widest = sph::widest_support(particles_.frame);
  if (steps_ == 0 && periodic &&
      static_cast<double>(capped) > kMostCappedShare * static_cast<double>(first_gas_)) {
    throw InputError(
        "for {:g} neighbours, the kernel's support radius must exceed half the box's shortest side "
        "({:g}) at {} of {} gas particles: use a wider box, more particles, or fewer "
        "hydro.neighbours",
        config_.hydro.neighbours, widest, capped, first_gas_);
  }
  if (std::exchange(warned_of_wide_, true)) return;
  logging::warn(
      "step {}: {} gas particles have under {:g} neighbours within the widest support, {:g}",
      steps_, capped, config_.hydro.neighbours, widest);
}

void Simulation::gradients() {
  if (!plan_.gas) return;
  plan_.conduct = config_.conduction.enabled() && steps_ > 0 &&
                  domain::total(hydro_->active().count) == all_gas();
  energy_gradients_.reset(plan_.conduct ? particles_.size() : 0);
  hydro_->gradients(energy_gradients_.view());
}

// Before the forces, so that they and the next steps follow from the new energies.
void Simulation::conduct() {
  if (!plan_.conduct) return;
  const double interval = time_line_.diffusion_since(last_conduction_);
  last_conduction_ = time_line_.now();
  conduction::Exchange exchange(hydro_->step(), hydro_->search(),
                                conduction::Conductivity::at(config_, scale_factor()),
                                energy_gradients_.view(), interval);
  plan_.conduction = conduction::solve(hydro_->step(), exchange, config_.conduction);
  check_conduction();
}

void Simulation::check_conduction() const {
  const auto& [iterations, residual, imbalance] = plan_.conduction;
  if (residual > config_.conduction.tolerance) {
    throw RunError(
        "step {}, stage conduction: no convergence in {} iterations, with a residual of {:.2g}: "
        "raise conduction.max_iterations, or shorten time.max_step",
        steps_, iterations, residual);
  }
  if (std::isfinite(residual) && std::abs(imbalance) <= kMostConductionImbalance) return;
  throw RunError(
      "step {}, stage conduction: no convergence in single precision, whose rounding changes the "
      "thermal energy by {:.2g} of itself: lower the conductivity, or shorten time.max_step",
      steps_, imbalance);
}

void Simulation::hydro_force() {
  if (!plan_.gas) return;
  hydro_->forces();
  count_gas_work(particles_, hydro_->active(), hydro_->work_per_update(), short_range_.has_value());
}

void Simulation::wake_neighbours() {
  last_woken_.reset(0);
  const int level = time_line_.level();
  const bool heated = galaxies_ && galaxies_->hand_over(last_touched_) && level > 0;
  const bool stirred = plan_.gas && !config_.time.global_step && deepest_bin_ > sph::kWakeGap;
  if (!heated && !stirred) return;
  const Timers::Scope scope(timers_, "wake");
  exec::View<const sph::Call> calls =
      stirred ? hydro_->wake_up_calls() : exec::View<const sph::Call>();
  exec::Buffer<sph::Call> joined;
  if (heated) {
    joined = with_calls_to_heated(calls, particles_, last_touched_.view(),
                                  GasCriterion::at(time_line_, config_.hydro), deepest_bin_);
    calls = joined.view();
  }
  Midpoints midpoints{};
  for (int bin = 0; level > 0 && bin <= deepest_bin_; ++bin) {
    midpoints.gravity[bin] = static_cast<float>(time_line_.opening_kick(bin, Force::kGravity));
    midpoints.gas[bin] = static_cast<float>(time_line_.opening_kick(bin, Force::kGas));
    midpoints.elapsed[bin] = bin < level ? static_cast<float>(time_line_.drift_in_step(bin)) : 0;
  }
  const WakeResult result = wake(particles_, calls, level, midpoints, age().drift, last_woken_);
  note_kick(result.kicks, "hydro_force", "opening_kick");
  active_set_.forget_deeper_than(result.shallowest);
}

}  // namespace parallax::run
