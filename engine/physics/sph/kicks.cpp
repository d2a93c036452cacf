#include "engine/physics/sph/kicks.hpp"

#include "engine/exec/expand.hpp"
#include "engine/exec/reduce.hpp"

namespace parallax::sph {
namespace {

struct GasKicker {
  Kicker motion;
  Records<GasState> gas;
  exec::View<MagneticState> magnetism;  ///< By row.

  static GasKicker of(Particles& particles, double drifted) {
    return {Kicker::of(particles, drifted), particles.view<GasState>(),
            particles.view<MagneticState>().by_row};
  }

  PARALLAX_KERNEL KickResult operator()(LocalIndex i, float factor) const {
    const LocalIndex row = gas.row(i);
    GasState& own = gas.by_row[row];
    KickResult result = motion(i, own.acceleration, factor);
    const float energy = exec::fma(own.heating, factor, own.energy);
    own.energy = exec::max(energy, 0.0F);
    float size = exec::abs(energy);
    if (magnetism.size() > 0) {
      MagneticState& magnet = magnetism[row];
      magnet.field = fma(magnet.field_rate, factor, magnet.field);
      magnet.cleaning = exec::fma(magnet.cleaning_rate, factor, magnet.cleaning);
      size += exec::abs(magnet.field.x + magnet.field.y + magnet.field.z + magnet.cleaning);
    }
    if (!(size <= exec::kLargestFloat)) result.bad_acceleration = {motion.id[i], true};
    return result;
  }
};

struct KickGas {
  static constexpr const char* kName = "kick gas";
  static constexpr Index kWork = 6;
  GasKicker kicker;
  Selection chosen;
  exec::View<const std::uint8_t> bin;
  exec::View<const float> factors;

  PARALLAX_KERNEL KickResult operator()(Index j) const {
    return kicker(chosen[j], factors[bin[chosen[j]]]);
  }
};

PARALLAX_KERNEL bool is_deepest(exec::View<const Call> calls, Index j) {
  return j + 1 == calls.size() || calls[j + 1].particle() != calls[j].particle();
}

struct PickSleepers {
  static constexpr const char* kName = "pick woken particles";
  exec::View<const Call> calls;
  exec::View<const std::uint8_t> bin;
  int level;

  PARALLAX_KERNEL LocalIndex operator()(Index j) const {
    const LocalIndex i = calls[j].particle();
    return is_deepest(calls, j) && bin[i] < level ? i : exec::kNotChosen;
  }
};

struct Wake {
  static constexpr const char* kName = "wake";
  static constexpr Index kWork = 8;
  GasKicker kicker;
  exec::View<const Call> calls;
  int level;
  exec::View<const Midpoint> midpoints;
  exec::View<const Vec3f> short_acceleration;
  exec::View<std::uint8_t> bin;

  PARALLAX_KERNEL WakeResult operator()(Index j) const {
    if (!is_deepest(calls, j)) return {};
    const LocalIndex i = calls[j].particle();
    const int before = bin[i];
    bin[i] = calls[j].bin();
    if (before >= level) return {};
    const Midpoint from = midpoints[before], to = midpoints[calls[j].bin()];
    WakeResult result{kicker.motion(i, short_acceleration[i], to.gravity - from.gravity), before};
    result.kicks.merge(kicker(i, to.gas - from.gas));
    // Its density is predicted from the start of its step, which is now a later one.
    GasState& own = kicker.gas[i];
    const float growth = sph::Prediction::growth_over(own, from.elapsed - to.elapsed);
    own.density /= growth * growth * growth;
    return result;
  }
};

struct CallHeated {
  static constexpr const char* kName = "call heated gas";
  static constexpr Index kWork = 4;
  exec::View<const LocalIndex> touched;
  exec::View<const std::uint8_t> type, bin;
  Records<const GasState> gas;
  StepLimit criterion;
  int deepest;

  PARALLAX_KERNEL void operator()(Index j, exec::Emitter<Call>& emit) const {
    const LocalIndex i = touched[j];
    if (type[i] != kGasType) return;
    const int wanted = exec::min(criterion.bin(gas[i]), deepest);
    if (wanted > bin[i]) emit(Call::to(i, wanted));
  }
};

struct CountGasWork {
  static constexpr const char* kName = "count gas work";
  Selection chosen;
  float each;
  bool adds;
  exec::View<float> work;

  PARALLAX_KERNEL void operator()(Index j) const {
    work[chosen[j]] = adds ? work[chosen[j]] + each : each;
  }
};

}  // namespace

exec::Pending<KickResult> kick_gas(Particles& particles, Selection chosen,
                                   const run::KickFactors& factors, double drifted) {
  const exec::Scratch<float> on_device(run::kBins);
  exec::upload<float>(factors, on_device.view());
  return exec::start_reduce(chosen.count, KickGas{GasKicker::of(particles, drifted), chosen,
                                                  particles.bin.view(), on_device.view()});
}

WakeResult wake(Particles& particles, exec::View<const Call> calls, int level,
                const Midpoints& midpoints, double drifted, exec::Buffer<LocalIndex>& woken) {
  exec::select(calls.size(), PickSleepers{calls, particles.bin.view(), level}, woken);
  const exec::Scratch<Midpoint> on_device(run::kBins);
  if (woken.size() > 0) exec::upload<Midpoint>(midpoints, on_device.view());
  const Wake kernel{GasKicker::of(particles, drifted),
                    calls,
                    level,
                    on_device.view(),
                    particles.short_acceleration.view(),
                    particles.bin.view()};
  return domain::merged(exec::reduce(calls.size(), kernel));
}

exec::Buffer<Call> with_calls_to_heated(exec::View<const Call> others, const Particles& particles,
                                        exec::View<const LocalIndex> touched,
                                        const StepLimit& criterion, int deepest) {
  exec::Buffer<Call> calls;
  exec::expand(touched.size(),
               CallHeated{touched, particles.type.view(), particles.bin.view(),
                          particles.view<GasState>(), criterion, deepest},
               calls);
  const Index own = calls.size();
  calls.resize(own + others.size());
  exec::copy(others, calls.view().part(own, others.size()));
  const exec::Scratch<LocalIndex> order(calls.size());
  exec::sort_keys(calls.view().as<std::uint64_t>(), order.view());
  return calls;
}

void count_gas_work(Particles& particles, Selection chosen, float work, bool adds) {
  if (particles.work.size() > 0)
    exec::launch(chosen.count, CountGasWork{chosen, work, adds, particles.work.view()});
}

}  // namespace parallax::sph
