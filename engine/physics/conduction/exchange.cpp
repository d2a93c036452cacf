#include "engine/physics/conduction/exchange.hpp"

#include "engine/physics/sph/smoothing_kernel.hpp"

namespace parallax::conduction {
namespace {

struct SampleConductor {
  static constexpr const char* kName = "conductivities";
  static constexpr Index kWork = 8;
  sph::Prediction now;
  Conductivity conductivity;
  exec::View<const float> energies, gradients;
  FloatMember star_formation_rate;
  double quantum, interval;

  PARALLAX_KERNEL Conductor<float> operator()(LocalIndex i) const {
    constexpr double kLeastConductance = 1e-36;  // So that cold gas has a finite resistance.
    const sph::GasIndex g = now.find(i);
    const GasState& gas = now.gas[g.row];
    // The energy of star-forming gas stands for its turbulence and phases, and is no temperature.
    const bool insulated = now.in_wind(g) || star_formation_rate.is_positive(g.row);
    const float gradient = gradients.size() > 0 ? gradients[g.row] : 0;
    const double conductance =
        insulated
            ? 0
            : 2 * interval / quantum * conductivity.of(energies[g.row], gradient, gas.density);
    return {static_cast<float>(quantum / gas.support), now.mass[i] * gas.slope,
            now.mass[i] / gas.density,
            static_cast<float>(1 / exec::max(conductance, kLeastConductance))};
  }
};

struct EnergyOfParticle {
  static constexpr const char* kName = "spread energies";
  Records<const float> energies;

  PARALLAX_KERNEL float operator()(LocalIndex i) const { return energies[i]; }
};

template <class Real>
struct WarmConductor {
  Conductor<Real> conductor;
  Real energy;
};

/// Brookshaw's (1985) Laplacian, with the harmonic mean of the two conductivities (Cleary &
/// Monaghan 1999).
struct ExchangeTask {
  static constexpr const char* kName = "conduction pairs";
  static constexpr bool kMutual = true;

  template <class Real>
  using Target = WarmConductor<Real>;
  template <class Real>
  using Source = WarmConductor<Real>;
  template <class Real>
  using Sum = Loss<Real>;

  sph::Search search;
  exec::View<const LocalIndex> origin;
  exec::View<const Conductor<float>> conductors;
  exec::View<const float> energies;
  Records<Loss<float>> losses;

  [[nodiscard]] PARALLAX_KERNEL Target<float> target(LocalIndex slot) const {
    Target<float> own = source(slot);
    // No mass has changed since the neighbourhood was gathered.
    own.conductor.slope /= search.mass(slot);
    own.conductor.per_density /= search.mass(slot);
    return own;
  }
  [[nodiscard]] PARALLAX_KERNEL Source<float> source(LocalIndex slot) const {
    return {exec::load_record(conductors, slot), energies[slot]};
  }

  template <class Real>
  PARALLAX_KERNEL void pair(const Target<Real>& target, const Source<Real>& source,
                            const exec::Separation<Real>& separation, Sum<Real>& sum) const {
    const Conductor<Real>& own = target.conductor;
    const Conductor<Real>& other = source.conductor;
    const Real own_fall = sph::kernel_at(search.shape, separation.distance * own.per_support).fall;
    const Real other_fall =
        sph::kernel_at(search.shape, separation.distance * other.per_support).fall;
    const Real contact = exec::fma(own.slope * own_fall, other.per_density,
                                   other.slope * other_fall * own.per_density);
    const Real conductance =
        contact * separation.per_distance / (own.resistance + other.resistance);
    sum.heat = exec::fma(conductance, target.energy - source.energy, sum.heat);
    // A spline's slope at its centre is zero only to rounding.
    sum.conductance += separation.distance > 0 ? conductance : Real{};
  }

  PARALLAX_KERNEL void store(LocalIndex slot, const Sum<float>& sum) const {
    losses[origin[slot]] = sum;
  }
};

}  // namespace

Exchange::Exchange(sph::Passes& step, const sph::Search& search, const Conductivity& conductivity,
                   double interval)
    : step_(step),
      search_(search),
      conductivity_(conductivity),
      interval_(interval),
      conductors_(step.near.size()) {}

void Exchange::set_conductivities(exec::View<const float> energies,
                                  exec::View<const float> gradients) {
  step_.near.spread(SampleConductor{step_.now, conductivity_, energies, gradients,
                                    step_.particles.member("gas.star_formation_rate"),
                                    step_.near.quantum(), interval_},
                    conductors_.view());
}

void Exchange::apply(exec::View<const float> energies, exec::View<Loss<float>> losses) {
  const exec::Scratch<float> by_slot(step_.near.size());
  step_.near.spread(EnergyOfParticle{{step_.now.row, energies}}, by_slot.view());
  step_.sum_pairs(ExchangeTask{
      search_, step_.near.origin(), conductors_.view(), by_slot.view(), {step_.now.row, losses}});
}

}  // namespace parallax::conduction
