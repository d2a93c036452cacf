#include "engine/physics/boundary/resolution.hpp"

#include "base/errors.hpp"
#include "engine/domain/world.hpp"
#include "engine/exec/reduce.hpp"
#include "engine/physics/sph/fields.hpp"

namespace parallax::run {
namespace {

// Gas with a support below this fraction of the frame's length is at risk of being unresolved.
constexpr double kSafeSupport = 4 * kResolvedShare;

struct FindBlurredPair {
  static constexpr const char* kName = "find blurred pairs";
  static constexpr Index kWork = 4;
  exec::View<const Position> position;
  exec::View<const std::uint8_t> type;
  exec::View<const std::uint64_t> id;
  Records<const GasState> gas;
  gravity::Softening softening;  ///< In frame lengths.
  double frame_length;           ///< Zero if gas is not looked at.

  PARALLAX_KERNEL Blur operator()(Index i) const {
    const double apart2 = norm2((position[i + 1] - position[i]).as<double>() * 0x1p-60);
    if (apart2 == 0 || apart2 >= kResolvedShare * kResolvedShare) return {};
    const float length = softening.largest(1U << type[i] | 1U << type[i + 1]);
    Blur blur;
    if (length > 0 && length < kResolvedShare) blur.gravity = {id[i], true};
    if (frame_length == 0 || type[i] != kGasType) return blur;
    const double support = gas[i].support / frame_length;
    if (support > 0 && support < kResolvedShare) blur.gas = {id[i], true};
    blur.gas_at_risk = support < kSafeSupport;
    blur.crowded_gas = apart2 < 4.0 * kNarrowQuantum * kNarrowQuantum ? 1 : 0;
    return blur;
  }
};

struct ForgetSupport {
  static constexpr const char* kName = "forget supports";
  exec::View<GasState> gas;

  PARALLAX_KERNEL void operator()(Index i) const {
    gas[i].support = gas[i].density = gas[i].slope = 0;
  }
};

}  // namespace

Blur find_blur(const Particles& particles, const gravity::Softening& softening, bool of_gas) {
  const double length = particles.frame.length;
  if (!of_gas && softening.smallest() >= kResolvedShare * length) return {};
  return domain::merged(exec::reduce(
      particles.size() - 1, FindBlurredPair{particles.position.view(), particles.type.view(),
                                            particles.id.view(), particles.view<GasState>(),
                                            softening.scaled(1 / length), of_gas ? length : 0}));
}

void require_resolved(const Blur& blur, const Frame& frame, std::int64_t step) {
  const char* why =
      frame.periodic ? "" : ", whose outer particles are too many, or interact, to be set aside";
  if (blur.gravity.found) {
    throw RunError(
        "step {}, stage sort: particle {} and its neighbour are closer than positions resolve in a "
        "domain of {:g}{}; raise the softening to {:.3g}",
        step, blur.gravity.id, frame.length, why, kResolvedShare * frame.length);
  }
  if (!blur.gas.found) return;
  throw RunError(
      "step {}, stage sort: gas particle {} and its neighbours are closer than positions resolve "
      "in "
      "a domain of {:g}{}; supports must exceed {:.3g}, so run the distant parts separately",
      step, blur.gas.id, frame.length, why, kResolvedShare * frame.length);
}

void forget_supports(Particles& particles) {
  const exec::View<GasState> gas = particles.view<GasState>().by_row;
  exec::launch(gas.size(), ForgetSupport{gas});
}

}  // namespace parallax::run
