#include "engine/physics/boundary/distant_particles.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "base/log.hpp"
#include "engine/domain/world.hpp"
#include "engine/integrator/motion.hpp"
#include "engine/particles/archive_frame.hpp"
#include "engine/particles/entries.hpp"
#include "engine/physics/gravity/step_limit.hpp"

namespace parallax::run {
namespace {

/// The longest step of a distant particle, in radians of a circular orbit.
constexpr double kOrbitPerStep = 0.02;

struct PullDistant {
  static constexpr const char* kName = "pull distant particles";
  static constexpr Index kWork = 16;
  DistantParticles::Gravity gravity;
  Bulk bulk;
  Frame frame;
  double return_radius, kick_factor;
  exec::View<const Position> position;
  exec::View<const float> mass;
  exec::View<const std::uint8_t> type;
  exec::View<Vec3f> velocity, acceleration;

  PARALLAX_KERNEL DistantParticles::Tally operator()(Index i) const {
    const double m = mass[i];
    const Vec3d place = frame.to_space(position[i]);
    const Vec3d apart = place - bulk.place;
    const bool returns = norm2(apart) < return_radius * return_radius;
    // The floor limits the pull on a particle that was just set aside next to a heavy outlier.
    const double per_distance = 1 / exec::max(exec::sqrt(norm2(apart)), return_radius / 2);
    const double per_volume = per_distance * per_distance * per_distance;
    const Vec3d pull = apart * (-gravity.constant * bulk.mass * per_volume);
    const Vec3d total = pull + (place - gravity.centre) * gravity.background;
    const Vec3d kicked = velocity[i].as<double>() + total * kick_factor;
    acceleration[i] = total.as<float>();
    velocity[i] = kicked.as<float>();
    return {1,
            type[i] == kGasType ? 1 : 0,
            returns ? 1 : 0,
            -m * (gravity.constant * bulk.mass * per_distance +
                  gravity.background / 2 * norm2(place - gravity.centre)),
            pull * m,
            dot(bulk.velocity - kicked, apart) * per_distance * per_distance,
            gravity.constant * (bulk.mass + m) * per_volume};
  }
};

struct SquaredDistance {
  static constexpr const char* kName = "find the farthest particle";
  Frame frame;
  Vec3d from;
  exec::View<const Position> position;

  PARALLAX_KERNEL exec::Max<double> operator()(Index i) const {
    return {norm2(frame.to_space(position[i]) - from)};
  }
};

struct Recoil {
  static constexpr const char* kName = "recoil from distant particles";
  Vec3f change;
  exec::View<Vec3f> velocity;

  PARALLAX_KERNEL void operator()(Index i) const { velocity[i] += change; }
};

}  // namespace

bool DistantParticles::take_from(Particles& near, double finest, const Outlook& outlook) {
  const std::optional<Split> split = split_off(near, finest, outlook, particles_);
  if (!split) return false;
  if (count() == 0 && split->leaving > 0) {
    logging::warn(
        "particles over {:.4g} from the centre of the system, at first {}, are too distant for the "
        "tree: until they return, they feel only the gravity of the rest, as of a point mass. "
        "Snapshots have them, and analyses during the run do not",
        split->radius, split->leaving);
  }
  return_radius_ = split->radius / 2;
  pull_towards(bulk_of(near), 0);
  return true;
}

// The scheme is drift-kick-drift, so distant particles are never left in the middle of a step.
void DistantParticles::advance(Particles& near, double drift_factor, double kick_factor) {
  if (count() == 0) return;
  Bulk bulk = bulk_of(near);
  const auto drift_halfway = [&] {
    drift(particles_, drift_factor / 2);
    bulk.place += bulk.velocity * (drift_factor / 2);
  };
  drift_halfway();
  pull_towards(bulk, kick_factor);
  const Vec3d recoil = bulk.mass > 0 ? tally_.pull * (-kick_factor / bulk.mass) : Vec3d{};
  bulk.velocity += recoil;
  drift_halfway();
  pull_towards(bulk, 0);

  exec::launch(near.size(), Recoil{recoil.as<float>(), near.velocity.view()});
  // `near` will drift with the recoil for the whole step, but should only for its second half.
  near.frame.origin += recoil * (-drift_factor / 2);
}

bool DistantParticles::give_back(Particles& near, int bin, const std::optional<Outlook>& outlook) {
  const bool all = outlook && !still_isolated(particles_, near, return_radius_, *outlook);
  if (!all && tally_.returning == 0) return false;
  exec::fill(particles_.bin.view(), static_cast<std::uint8_t>(bin));
  rejoin(particles_, bulk_of(near).place, all ? 1.01 * farthest_from(near) : return_radius_, near);
  pull_towards(bulk_of(near), 0);
  return true;
}

double DistantParticles::farthest_from(const Particles& near) const {
  const SquaredDistance kernel{particles_.frame, bulk_of(near).place, particles_.position.view()};
  return std::sqrt(domain::merged(exec::reduce(particles_.size(), kernel)).value);
}

double DistantParticles::rate(double a) const {
  return std::max(tally_.approach / gravity::kTravelPerDistance,
                  std::sqrt(a * tally_.tide) / kOrbitPerStep);
}

void DistantParticles::pull_towards(const Bulk& bulk, double kick_factor) {
  tally_ = domain::merged(exec::reduce(
      particles_.size(),
      PullDistant{gravity_, bulk, particles_.frame, return_radius_, kick_factor,
                  particles_.position.view(), particles_.mass.view(), particles_.type.view(),
                  particles_.velocity.view(), particles_.short_acceleration.view()}));
}

void DistantParticles::exchange(Archive& archive) {
  if (archive.loading() ? !archive.has("distant.tally") : count() == 0) return;
  archive.value("distant.tally", tally_);
  archive.value("distant.return_radius", return_radius_);
  exchange_frame(archive, "distant.frame", particles_.frame);
  if (!domain::leads()) return;
  exchange_columns_and_records(archive, "distant.", particles_);
  if (archive.same_ranks()) return;
  particles_.work.reset(domain::alone() ? 0 : particles_.size());
  exec::fill(particles_.work.view(), 0);
}

}  // namespace parallax::run
