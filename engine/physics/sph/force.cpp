#include "engine/physics/sph/force.hpp"

#include "engine/physics/sph/magnetic_pair.hpp"

namespace parallax::sph {
namespace {

struct SampleFluid {
  static constexpr const char* kName = "predict the fluid";
  static constexpr Index kWork = 8;
  static constexpr float kMostCalm = 0.999F;  ///< Keeps the ratio of two volumes finite.
  Prediction now;
  float quantum, gamma, conduction;
  exec::View<const GasSlopes> slopes;  ///< By row, as is the next.
  exec::View<const GasUnrest> unrest;

  PARALLAX_KERNEL Fluid<float> operator()(LocalIndex i) const { return of(now.find(i)); }

  [[nodiscard]] PARALLAX_KERNEL Fluid<float> of(GasIndex g) const {
    const GasState& gas = now.gas[g.row];
    const GasSlopes& shape = slopes[g.row];
    const float shrink = 1 / now.growth(g);
    const float energy = now.energy(g);
    const float density = now.density(g);
    const float push = (gamma - 1) * energy;
    const float sound = exec::sqrt(gamma * push);
    return {now.velocity(g),
            now.coupled_mass(g),
            quantum * shrink / gas.support,
            gas.slope * shrink,
            density,
            energy,
            push * density,
            sound,
            gas.viscosity,
            gas.conduction * conduction,
            exec::max(kMostCalm - unrest[g.row].level, 0.0F),
            {shape.stretch * (2 * quantum), shape.shear * (2 * quantum)},
            {1 + shape.correction.x, 1 + shape.correction.y, shape.cross_correction}};
  }
};

struct FluidTask {
  static constexpr const char* kName = "hydro force pairs";
  static constexpr bool kMutual = true;

  template <class Real>
  using Target = Fluid<Real>;
  template <class Real>
  using Source = Fluid<Real>;
  template <class Real>
  using Sum = FluidRates<Real>;
  template <class Real>
  PARALLAX_KERNEL static Real& maximum(Sum<Real>& sum) {
    return sum.signal;
  }

  Search search;
  FluidPair forces;
  float gamma;
  ComovingFactors comoving;
  exec::View<const LocalIndex> origin;
  Records<GasState> gas;
  exec::View<const Fluid<float>> samples;

  [[nodiscard]] PARALLAX_KERNEL Target<float> target(LocalIndex slot) const {
    return samples[slot];
  }
  [[nodiscard]] PARALLAX_KERNEL Source<float> source(LocalIndex slot) const {
    return exec::load_record(samples, slot);
  }

  template <class Real>
  PARALLAX_KERNEL void pair(const Fluid<Real>& own, const Fluid<Real>& other,
                            const exec::Separation<Real>& separation, Sum<Real>& sum) const {
    forces(search.shape, own, other, separation, sum);
  }

  PARALLAX_KERNEL void store(LocalIndex slot, const Sum<float>& sum) const {
    store(gas[origin[slot]], samples[slot], sum);
  }

  PARALLAX_KERNEL void store(GasState& state, const Fluid<float>& own,
                             const Sum<float>& sum) const {
    state.expansion = sum.expansion;
    if (own.mass == 0) {  // A wind's step need only resolve its flight.
      state.acceleration = {};
      state.heating = 0;
      state.signal = sum.signal / 3;
      return;
    }
    state.acceleration = sum.acceleration;
    state.heating = (sum.dissipation - (gamma - 1) * own.energy * sum.expansion) / comoving.energy;
    state.signal = exec::max(sum.signal, 2 * own.sound);
  }
};

struct SamplePlasma {
  static constexpr const char* kName = "predict the plasma";
  static constexpr Index kWork = 12;
  SampleFluid sample;
  float cleaning;
  exec::View<const MagneticSlopes> slopes;  ///< By row.

  PARALLAX_KERNEL Plasma<float> operator()(LocalIndex i) const {
    const GasIndex g = sample.now.find(i);
    Fluid<float> fluid = sample.of(g);
    const Vec3f field = sample.now.field(g) * fluid.density;
    const float per_density = 1 / fluid.density;
    const float alfven2 = norm2(field) * per_density;
    fluid.pressure += norm2(field) / 2;
    fluid.sound = exec::sqrt(fluid.sound * fluid.sound + alfven2);
    // The midpoint's terms err by a share of the magnetic energy, which thin heat cannot take up.
    constexpr float kFullFromBeta = 0.2F;
    const float beta_times = 2 / kFullFromBeta * (sample.gamma - 1) * fluid.energy;
    const float trust = beta_times < alfven2 ? beta_times / alfven2 : 1;
    const MagneticSlopes& of = slopes[g.row];
    const float twice = 2 * sample.quantum;
    return {fluid,
            {field,
             per_density,
             sample.now.cleaning(g) * cleaning * fluid.sound * per_density,
             exec::sqrt(alfven2),
             alfven2 / 2,
             trust,
             of.slide * twice,
             {of.bx * twice, of.by * twice, of.bz * twice}}};
  }
};

struct PlasmaTask {
  static constexpr const char* kName = "MHD force pairs";
  static constexpr int kRegisters = 168;  ///< Two particles alone are 88 floats.
  static constexpr bool kMutual = true;

  template <class Real>
  using Target = Plasma<Real>;
  template <class Real>
  using Source = Plasma<Real>;
  template <class Real>
  using Sum = PlasmaRates<Real>;
  template <class Real>
  PARALLAX_KERNEL static Real& maximum(Sum<Real>& sum) {
    return sum.fluid.signal;
  }

  Search search;
  FluidTask fluid;
  MagneticPair magnet;
  float cleaning, support_per_h;
  Prediction now;
  exec::View<MagneticState> magnetism;  ///< By row.
  exec::View<const Plasma<float>> samples;

  [[nodiscard]] PARALLAX_KERNEL Target<float> target(LocalIndex slot) const {
    return samples[slot];
  }
  [[nodiscard]] PARALLAX_KERNEL Source<float> source(LocalIndex slot) const {
    return exec::load_record(samples, slot);
  }

  template <class Real>
  PARALLAX_KERNEL void pair(const Plasma<Real>& own, const Plasma<Real>& other,
                            const exec::Separation<Real>& separation, Sum<Real>& sum) const {
    magnet(own, other, separation.apart,
           fluid.forces(search.shape, own.fluid, other.fluid, separation, sum.fluid), sum);
  }

  PARALLAX_KERNEL void store(LocalIndex slot, Sum<float> sum) const {
    const Plasma<float>& own = samples[slot];
    const GasIndex g = now.find(fluid.origin[slot]);
    GasState& gas = fluid.gas.by_row[g.row];
    // Borve et al. (2001): taking out the monopoles' force prevents the tensile instability. It
    // costs exact conservation, so it fades where the gas pressure suffices, from beta = 2 to 10.
    const float thermal = (fluid.gamma - 1) * own.fluid.energy;
    const float magnetic = norm2(own.magnet.field) * own.magnet.per_density / 2;
    const float share =
        thermal >= 10 * magnetic ? 0 : exec::min((10 - thermal / magnetic) / 8, 1.0F);
    sum.fluid.acceleration =
        add_scaled(sum.fluid.acceleration, own.magnet.field, -share * sum.monopoles);
    const float speed = cleaning * own.fluid.sound;
    fluid.store(gas, own.fluid, sum.fluid);

    const float damping = speed * support_per_h / gas.support + sum.fluid.expansion / 2;
    const float cleaning_rate = -speed * sum.divergence - damping * now.cleaning(g);
    const float to_stored = 1 / now.comoving.field;
    const float to_rate = now.in_wind(g) ? 0 : to_stored;
    magnetism[g.row].field_rate = sum.field * to_rate;
    magnetism[g.row].cleaning_rate = cleaning_rate * to_rate;
    magnetism[g.row].divergence = sum.divergence * to_stored;
  }
};

}  // namespace

void find_forces(Passes& step, const Search& search) {
  const HydroConfig& config = step.config;
  const auto quantum = static_cast<float>(step.near.quantum());
  const SampleFluid sample{step.now,
                           quantum,
                           static_cast<float>(config.gamma),
                           static_cast<float>(config.artificial_conduction),
                           step.particles.view<GasSlopes>().by_row,
                           step.particles.view<GasUnrest>().by_row};
  FluidTask fluid{search,
                  {step.now.comoving.hubble * quantum, static_cast<float>(2 * config.viscosity),
                   sample.gamma - 1},
                  sample.gamma,
                  step.now.comoving,
                  step.near.origin(),
                  step.particles.view<GasState>(),
                  {}};
  if (!config.mhd) {
    const exec::Scratch<Fluid<float>> samples(step.near.size());
    step.near.spread(sample, samples.view());
    fluid.samples = samples.view();
    return step.sum_pairs(fluid);
  }
  const auto cleaning = static_cast<float>(config.cleaning);
  const exec::Scratch<Plasma<float>> samples(step.near.size());
  step.near.spread(SamplePlasma{sample, cleaning, step.particles.view<MagneticSlopes>().by_row},
                   samples.view());
  step.sum_pairs(PlasmaTask{search,
                            fluid,
                            {static_cast<float>(config.resistivity)},
                            cleaning,
                            static_cast<float>(config.facts().support_per_h),
                            step.now,
                            step.particles.view<MagneticState>().by_row,
                            samples.view()});
}

}  // namespace parallax::sph
