#include "engine/integrator/motion.hpp"

#include <cmath>

#include "engine/domain/world.hpp"
#include "engine/exec/reduce.hpp"

namespace parallax::run {
namespace {

struct Drift {
  static constexpr const char* kName = "drift";
  static constexpr Index kWork = 4;
  Frame frame;
  double quanta_per_velocity;
  exec::View<const Vec3f> velocity;
  exec::View<Position> position;

  PARALLAX_KERNEL exec::Max<float> operator()(Index i) const {
    position[i] = frame.moved(position[i], velocity[i].as<double>() * quanta_per_velocity);
    return {norm2(velocity[i])};
  }
};

/// How far from the frame's centre a drift would take a particle, in quanta.
struct Reach {
  static constexpr const char* kName = "reach of a drift";
  static constexpr Index kWork = 4;
  double quanta_per_velocity;
  exec::View<const Vec3f> velocity;
  exec::View<const Position> position;

  PARALLAX_KERNEL exec::Max<double> operator()(Index i) const {
    const Vec3d place = (position[i] - splat(kFrameQuanta / 2)).as<double>() +
                        velocity[i].as<double>() * quanta_per_velocity;
    return {exec::max(largest(place), -smallest(place))};
  }
};

struct ShrinkAboutCentre {
  static constexpr const char* kName = "grow frame";
  int doublings;
  exec::View<Position> position;

  PARALLAX_KERNEL void operator()(Index i) const {
    const Position centre = splat(kFrameQuanta / 2);
    const Position x = position[i] - centre;
    position[i] = centre + Position{x.x >> doublings, x.y >> doublings, x.z >> doublings};
  }
};

void grow_frame(Particles& particles, double factor) {
  const Frame& frame = particles.frame;
  const Reach kernel{factor / frame.quantum(), particles.velocity.view(),
                     particles.position.view()};
  const double reach = domain::merged(exec::reduce(particles.size(), kernel)).value;
  const double excess = reach / (0.499 * kFrameQuanta);
  if (excess < 1) return;
  const int doublings = std::ilogb(excess) + 1;
  exec::launch(particles.size(),
               ShrinkAboutCentre{exec::min(doublings, 63), particles.position.view()});
  particles.frame =
      Frame::open_cube(frame.origin + splat(frame.length / 2), std::ldexp(frame.length, doublings));
}

struct Kick {
  static constexpr const char* kName = "kick";
  static constexpr Index kWork = 4;
  Selection chosen;
  exec::View<const Vec3f> acceleration;
  exec::View<const std::uint8_t> bin;
  exec::View<const float> factors;
  Kicker kicker;

  PARALLAX_KERNEL KickResult operator()(Index j) const {
    const LocalIndex i = chosen[j];
    return kicker(i, acceleration[i], factors[bin[i]]);
  }
};

struct AddBackground {
  static constexpr const char* kName = "background";
  static constexpr Index kWork = 4;
  Selection chosen;
  Frame frame;
  Vec3d centre;
  double strength;
  double drifted;
  exec::View<const Position> position;
  exec::View<const Vec3f> velocity;
  exec::View<const float> mass;
  exec::View<Vec3f> acceleration;

  PARALLAX_KERNEL exec::Sum<double> operator()(Index j) const {
    const LocalIndex i = chosen[j];
    const Vec3d place = frame.to_space(position[i]) - centre + velocity[i].as<double>() * drifted;
    acceleration[i] += (place * strength).as<float>();
    return {mass[i] * norm2(place)};
  }
};

}  // namespace

exec::Pending<exec::Max<float>> drift(Particles& particles, double factor) {
  if (!particles.frame.periodic) grow_frame(particles, factor);
  const Drift kernel{particles.frame, factor / particles.frame.quantum(), particles.velocity.view(),
                     particles.position.view()};
  return exec::start_reduce(particles.size(), kernel);
}

exec::Pending<KickResult> kick(Particles& particles, Selection chosen,
                               exec::View<const Vec3f> acceleration, const KickFactors& factors,
                               double drifted) {
  const exec::Scratch<float> on_device(kBins);
  exec::upload<float>(factors, on_device.view());
  return exec::start_reduce(chosen.count, Kick{chosen, acceleration, particles.bin.view(),
                                               on_device.view(), Kicker::of(particles, drifted)});
}

double add_background(Particles& particles, Selection chosen, const Vec3d& centre, double strength,
                      double drifted) {
  const AddBackground kernel{chosen,
                             particles.frame,
                             centre,
                             strength,
                             drifted,
                             particles.position.view(),
                             particles.velocity.view(),
                             particles.mass.view(),
                             particles.short_acceleration.view()};
  return exec::reduce(chosen.count, kernel).value;
}

}  // namespace parallax::run
