#include "engine/physics/sph/hydrodynamics.hpp"

#include "engine/physics/sph/force.hpp"
#include "engine/physics/sph/gradients.hpp"

namespace parallax::sph {
namespace {

struct PickActiveGas {
  static constexpr const char* kName = "pick active gas";
  Selection active;
  exec::View<const std::uint8_t> type;

  PARALLAX_KERNEL LocalIndex operator()(Index j) const {
    return type[active[j]] == kGasType ? active[j] : exec::kNotChosen;
  }
};

struct DivideByDensity {
  static constexpr const char* kName = "divide fields by density";
  exec::View<const GasState> gas;
  exec::View<MagneticState> magnetism;

  PARALLAX_KERNEL void operator()(Index i) const {
    if (gas[i].density > 0) magnetism[i].field = magnetism[i].field * (1 / gas[i].density);
  }
};

}  // namespace

bool Hydrodynamics::pick_active(const Particles& particles, Selection active,
                                std::optional<Index> expected) {
  const PickActiveGas pick{active, particles.type.view()};
  if (expected) {
    exec::select(active.count, pick, *expected, active_);
  } else {
    exec::select(active.count, pick, active_);
  }
  return domain::anywhere(active_.size() > 0);
}

Clamped Hydrodynamics::density(Particles& particles, const Whereabouts& where, const Moment& moment,
                               Timers& timers) {
  lags_.reset(std::ssize(moment.lags));
  exec::upload<Lag>(moment.lags, lags_.view());
  const Prediction now =
      Prediction::of(particles, lags_.view(), moment.mesh_lag, moment.level, moment.epoch);
  step_.emplace(Step{config_, particles, active(), now, near_, driver_, margin_, timers});
  const Clamped clamped = find_densities(*step_, where, moment.least_support);
  search_ = near_.search_for_active(now, active_.size());
  return clamped;
}

std::int64_t Hydrodynamics::interactions() const { return exec::sum_of(step_->interactions); }

void Hydrodynamics::gradients(exec::View<float> energy_gradients) {
  find_gradients(*step_, search_, energy_gradients);
}

void Hydrodynamics::forces() { find_forces(*step_, search_); }

exec::View<const Call> Hydrodynamics::wake_up_calls() {
  return waker_.find_calls(step_->particles, near_, search_);
}

void divide_fields_by_density(Particles& particles) {
  exec::launch(particles.magnetism.size(),
               DivideByDensity{particles.gas.view(), particles.magnetism.view()});
}

}  // namespace parallax::sph
