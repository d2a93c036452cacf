#include "engine/app/simulation.hpp"

// The stages of a step that only subgrid physics has.
namespace parallax::run {

subgrid::Instant Simulation::instant() const {
  constexpr std::uint64_t kSpreadSeeds = 0x9E3779B97F4A7C15;
  const subgrid::Scales scales(config_.cosmology);
  const double time = time_line_.time();
  const double longest = time_line_.longest_step() / time_line_.expansion().line_rate(time);
  return {scales.myr_at(time), static_cast<float>(scale_factor()),
          static_cast<float>(longest * scales.myr_per_time()),
          static_cast<std::uint64_t>(config_.subgrid.seed) * kSpreadSeeds +
              static_cast<std::uint64_t>(time_line_.now())};
}

subgrid::GalaxyPhysics::Turn Simulation::turn() {
  return {particles_,
          {tree_, age(), domains_.owners(particles_.frame)},
          instant(),
          plan_.active,
          !outputs_due().empty()};
}

Index Simulation::all_particles() const {
  return first_particles_ - distant_.count() +
         (galaxies_ ? galaxies_->ledger().events.particles_gained() : 0);
}

Index Simulation::all_gas() const {
  return first_gas_ - distant_.gas() - (galaxies_ ? galaxies_->ledger().events.gas_lost() : 0);
}

void Simulation::settle_births() {
  if (galaxies_ && plan_.drift && galaxies_->settle(particles_, instant())) recount_active();
}

void Simulation::cool() {
  if (galaxies_ && plan_.gas)
    note_kick(galaxies_->cool(turn(), hydro_->active()), "cooling", "cooling");
}

void Simulation::evolve_stars() {
  if (galaxies_ && plan_.tree) note_kick(galaxies_->evolve_stars(turn()), "stars", "stars");
}

void Simulation::evolve_black_holes() {
  if (!galaxies_ || !plan_.tree) return;
  const auto softening = gravity::Softening::at(config_.gravity, scale_factor());
  note_kick(
      galaxies_->feed_black_holes(turn(), gravity::kSplineSupport * softening.of(kBlackHoleType)),
      "black_holes", "black_holes");
  if (time_line_.level() == 0 && steps_ > 0 &&
      steps_in_sync_ % config_.subgrid.black_holes.seed_every == 0) {
    const Timers::Scope scope(timers_, "seeding");
    galaxies_->seed_black_holes(turn());
  }
}

}  // namespace parallax::run
