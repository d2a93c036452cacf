#include "engine/run/resolution.hpp"

#include "base/errors.hpp"
#include "engine/exec/reduce.hpp"
#include "engine/run/motion.hpp"

namespace parallax::run {
namespace {

constexpr double kResolvedShare = 512 * kNarrowQuantum;  // Of the frame's length.

struct FindBlurredPair {
  static constexpr const char* kName = "find blurred pairs";
  static constexpr Index kWork = 4;
  exec::View<const Position> position;
  exec::View<const std::uint8_t> type;
  exec::View<const std::uint64_t> id;
  gravity::Softening softening;  ///< In frame lengths.

  PARALLAX_KERNEL Offender operator()(Index i) const {
    const double apart2 = norm2((position[i + 1] - position[i]).as<double>() * 0x1p-60);
    const bool blurred = apart2 > 0 && apart2 < kResolvedShare * kResolvedShare &&
                         softening.largest(1U << type[i] | 1U << type[i + 1]) < kResolvedShare;
    return blurred ? Offender{id[i], true} : Offender{};
  }
};

}  // namespace

void check_resolution(const Particles& particles, const gravity::Softening& softening,
                      std::int64_t step) {
  const double length = particles.frame.length;
  const double smallest = softening.smallest();
  if (smallest >= kResolvedShare * length) return;
  if (!particles.frame.periodic && smallest < finest_softening(particles.frame) / 2) {
    throw RunError(
        "step {}, stage sort: an escaping particle has widened the domain to {:g}, where "
        "positions cannot resolve the softening",
        step, length);
  }
  const Offender blurred = exec::reduce(
      particles.size() - 1, FindBlurredPair{particles.position.view(), particles.type.view(),
                                            particles.id.view(), softening.scaled(1 / length)});
  if (!blurred.found) return;
  throw RunError(
      "step {}, stage sort: particle {} and its neighbour are closer than positions resolve in a "
      "domain of {:g}; raise the softening to {:.3g}, or remove far outliers",
      step, blurred.id, length, kResolvedShare * length);
}

}  // namespace parallax::run
