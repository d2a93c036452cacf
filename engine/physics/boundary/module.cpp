#include "engine/physics/boundary/module.hpp"

#include "base/errors.hpp"

namespace parallax::run {
namespace {

/// Gas particles that positions cannot tell apart need a search of all pairs, so they are limited.
constexpr Index kMostCrowdedGas = 20'000;

}  // namespace

Boundary::Boundary(Step& step, Integrator& integrator, const gravity::Module& gravity,
                   sph::Module& gas, double end)
    : Module(step),
      integrator_(integrator),
      gravity_(gravity),
      gas_(gas),
      end_(end),
      distant_(step.distant, {gravity.config().uses_tree() ? gravity.constant() : 0,
                              gravity.background(), gravity.centre()}) {}

void Boundary::advance_distant() {
  if (!step_.plan.drift || distant_.count() == 0) return;
  distant_.advance(step_.particles, step_.age().drift,
                   step_.time_line.kick_since(step_.last_drift));
}

void Boundary::take_back_distant() {
  if (!step_.plan.drift) return;
  const int level = step_.time_line.level();
  const bool reviewed = distant_.count() > 0 && level <= step_.distant_bin;
  if (!distant_.give_back(step_.particles, level,
                          reviewed ? std::optional(outlook()) : std::nullopt))
    return;
  update_count();
  step_.kicks.add_drift(drift(step_.particles, 0));
  integrator_.reset_domains();
  step_.recount_active();
}

void Boundary::require_resolution() {
  if (!step_.plan.sort) return;
  Blur found = blur();
  if (is_open() && (found.gravity.found || found.gas_at_risk) && set_outliers_aside())
    found = blur();
  if (step_.number == 0 && gas_.has_gas() && is_open()) return resolve_new_gas(found);
  if (found.gas.found && gas_.tolerates_unresolved_gas()) found.gas = {};
  require_resolved(found, step_.particles.frame, step_.number);
}

Blur Boundary::blur() const {
  return find_blur(step_.particles, gravity_.softening(), is_open() && gas_.has_gas());
}

Outlook Boundary::outlook() const {
  const Expansion& expansion = step_.time_line.expansion();
  const double now = expansion.to_line(step_.time_line.time());
  const double left = std::max(expansion.to_line(end_) - now, 0.0);
  const bool attracts = gravity_.config().uses_tree();
  return {.duration = expansion.drift(now, left),
          .gravity = attracts ? gravity_.constant() * expansion.scale_factor(end_) : 0,
          .softening = attracts ? gravity_.softening().smallest() : 0,
          .gamma = gas_.has_gas() ? gas_.config().gamma : 0,
          .scale_factor = step_.scale_factor(),
          .first_step = step_.number == 0,
          .holds_entropies = gas_.holds_entropies()};
}

bool Boundary::set_outliers_aside() {
  if (!distant_.take_from(step_.particles, gravity_.softening().smallest(), outlook()))
    return false;
  update_count();
  integrator_.reset_domains();
  integrator_.sort_into_domains();
  step_.recount_active();
  return true;
}

// Gas can only be set aside once it has a density. A frame that is too wide for the core still
// resolves the outskirts, which get their densities in it. The rest starts again in a narrower one.
void Boundary::resolve_new_gas(Blur found) {
  while (found.gas_at_risk || found.gravity.found) {
    if (found.crowded_gas > kMostCrowdedGas) {
      throw InputError(
          "{} gas particles lie closer than positions resolve in a domain of {:g}, so the gas that "
          "is distant from the start can find no density: remove the outermost particles from the "
          "IC",
          found.crowded_gas, step_.particles.frame.length);
    }
    integrator_.build();
    gas_.estimate_densities();
    found = blur();
    const bool narrowed = (found.gas_at_risk || found.gravity.found) && set_outliers_aside();
    forget_supports(step_.particles);
    if (!narrowed) return require_resolved(found, step_.particles.frame, step_.number);
    found = blur();
  }
}

void Boundary::limit_step() {
  if (!step_.plan.drift) return;
  const double longest = step_.longest_drift_per_length() * step_.particles.frame.length;
  step_.distant_bin = std::min(
      bin_for(static_cast<float>(longest * distant_.rate(step_.scale_factor()))), kBins - 1);
}

void Boundary::exchange(Archive& archive) {
  distant_.exchange(archive);
  if (distant_.count() > 0) archive.value("step.distant_bin", step_.distant_bin);
  update_count();
}

}  // namespace parallax::run
