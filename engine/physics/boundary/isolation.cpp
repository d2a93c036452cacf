#include "engine/physics/boundary/isolation.hpp"

#include <cmath>

#include "engine/domain/domains.hpp"
#include "engine/exec/reduce.hpp"
#include "engine/physics/boundary/resolution.hpp"
#include "engine/physics/sph/fields.hpp"

namespace parallax::run {
namespace {

/// The share by which the forces that are left out may change the relative motion of bodies.
constexpr double kMostDisturbance = 0.02;
constexpr double kMostTideOnBulk = 0.002;

/// Bodies at rest gain speed long before they have moved, so the time that is left counts as
/// longer.
constexpr double kDurationMargin = 10;

/// Each body is tested against the next ones along the space-filling curve, and a sample of all.
constexpr Index kNextBodies = 16;
constexpr Index kSampledBodies = 256;

/// A body with this many close partners is part of a clump.
constexpr int kClumpPartners = 4;

struct CopyBodies {
  static constexpr const char* kName = "copy outlying particles";
  Selection chosen;
  Frame frame;
  exec::View<const Position> position;
  exec::View<const Vec3f> velocity;
  exec::View<const float> mass;
  exec::View<const std::uint8_t> type;
  exec::View<Body> bodies;

  PARALLAX_KERNEL void operator()(Index j) const {
    const LocalIndex i = chosen[j];
    bodies[j] = {frame.to_space(position[i]),
                 velocity.size() > 0 ? velocity[i].as<double>() : Vec3d{},
                 mass[i],
                 0,
                 type.size() > 0 && type[i] == kGasType,
                 false};
  }
};

struct FindInteraction {
  static constexpr const char* kName = "find interacting outliers";
  static constexpr Index kWork = 4096;
  exec::View<const Body> bodies;  ///< The distant ones come first.
  Index distant;
  Bulk bulk;
  double bulk_tide;  ///< G M / r^3 at the bulk's median radius.
  Outlook outlook;

  /// The squared time for which a force acts: until the run ends, or until the bodies have
  /// rearranged. `rates2` is the sum of the squared rates at which they do so.
  [[nodiscard]] PARALLAX_KERNEL double time2(double rates2) const {
    const double left = kDurationMargin * outlook.duration;
    return left * left / (1 + left * left * rates2);
  }

  [[nodiscard]] PARALLAX_KERNEL double tide(double mass, double distance2) const {
    const double softened2 = distance2 + outlook.softening * outlook.softening;
    return outlook.gravity > 0 ? outlook.gravity * mass / (softened2 * exec::sqrt(softened2)) : 0;
  }

  /// The squared distance of closest approach, if both bodies move in straight lines.
  [[nodiscard]] PARALLAX_KERNEL double closest2(const Vec3d& apart, const Vec3d& faster) const {
    const double closing = -dot(apart, faster);
    if (closing <= 0) return norm2(apart);
    return norm2(apart + faster * exec::min(closing / norm2(faster), outlook.duration));
  }

  struct Partners {
    double disturbance = 0;  ///< Summed over the gravity of all partners.
    int close = 0;
    bool strong = false;  ///< Whether a single partner disturbs the body too much.
  };

  /// `other` stands for `weight` bodies.
  PARALLAX_KERNEL void meet(const Body& own, const Body& other, double weight,
                            Partners& partners) const {
    const Vec3d apart = other.place - own.place;
    const Vec3d faster = other.velocity - own.velocity;
    const double apart2 = norm2(apart);
    if (apart2 == 0) return;
    const double radius2 = norm2(own.place - bulk.place);
    const double orbit2 = tide(bulk.mass, radius2);
    const double lasting2 = time2(norm2(faster) / apart2 + orbit2);
    partners.disturbance += weight * tide(other.mass, apart2) * lasting2;

    const double nearest2 = closest2(apart, faster);
    const double passing2 = nearest2 + outlook.softening * outlook.softening;
    if (outlook.gravity > 0) {
      partners.strong |=
          tide(own.mass + other.mass, nearest2) * time2(norm2(faster) / passing2 + orbit2) >
          kMostDisturbance;
    }
    if (own.gas && other.gas) {
      partners.strong |= nearest2 < apart2 / 4 ||
                         (own.signal2 + other.signal2) / apart2 * lasting2 > kMostDisturbance;
    }
    // A run of zero duration is made only to evaluate forces, so those must be accurate.
    const bool for_forces = outlook.first_step && outlook.duration == 0 && outlook.gravity > 0;
    if (apart2 < outlook.linking_length * outlook.linking_length ||
        (for_forces && other.mass * radius2 > bulk.mass * apart2)) {
      ++partners.close;
    }
  }

  [[nodiscard]] PARALLAX_KERNEL bool distorts_bulk(const Body& own) const {
    const double radius2 = norm2(own.place - bulk.place);
    const double passage2 = norm2(own.velocity - bulk.velocity) / radius2;
    return tide(own.mass, radius2) * time2(passage2 + bulk_tide) > kMostTideOnBulk;
  }

  PARALLAX_KERNEL exec::Max<int> operator()(Index i) const {
    const Body own = bodies[i];
    if (i < distant && (own.unknown || distorts_bulk(own))) return {1};
    const Index count = i < distant ? bodies.size() : distant;
    const Index next_end = exec::min(i + 1 + kNextBodies, count);
    const Index stride = (count + kSampledBodies - 1) / kSampledBodies;
    Partners partners;
    for (Index j = i + 1; j < next_end; ++j) meet(own, bodies[j], 1, partners);
    for (Index j = i % stride; j < count; j += stride) {
      if (j < i || j >= next_end) meet(own, bodies[j], static_cast<double>(stride), partners);
    }
    const bool interacts = partners.strong || partners.close >= kClumpPartners ||
                           partners.disturbance > kMostDisturbance;
    return {interacts ? 1 : 0};
  }
};

template <class T>
struct CopyRecords {
  static constexpr const char* kName = "copy outlying records";
  Selection chosen;
  Records<const T> records;
  exec::View<T> copies;

  PARALLAX_KERNEL void operator()(Index j) const {
    copies[j] = records.has(chosen[j]) ? records[chosen[j]] : T{};
  }
};

template <class T>
std::vector<T> values_of(Records<const T> records, Selection chosen) {
  exec::Buffer<T> copies(records.empty() ? 0 : chosen.count);
  exec::launch(copies.size(), CopyRecords<T>{chosen, records, copies.view()});
  return exec::download(copies.view());
}

}  // namespace

std::vector<Body> bodies_of(const Particles& particles, Selection chosen, const Outlook& outlook) {
  exec::Buffer<Body> copies(chosen.count);
  exec::launch(chosen.count, CopyBodies{chosen, particles.frame, particles.position.view(),
                                        particles.velocity.view(), particles.mass.view(),
                                        particles.type.view(), copies.view()});
  std::vector<Body> bodies = exec::download(copies.view());
  const std::vector<GasState> gas = values_of(particles.view<GasState>(), chosen);
  const std::vector<MagneticState> magnetism = values_of(particles.view<MagneticState>(), chosen);
  const double a = outlook.scale_factor;
  for (std::size_t j = 0; j < bodies.size(); ++j) {
    Body& body = bodies[j];
    body.gas = body.gas && outlook.gamma > 0;
    if (!body.gas) continue;
    body.unknown = outlook.first_step && gas[j].support < kResolvedShare * particles.frame.length;
    const double density = gas[j].density;
    if (density == 0) continue;
    body.signal2 = gas[j].energy * std::pow(a, 5 - 3 * outlook.gamma);
    if (outlook.holds_entropies)
      body.signal2 *= std::pow(density / (a * a * a), outlook.gamma - 1) / (outlook.gamma - 1);
    if (magnetism.empty()) continue;
    body.signal2 +=
        a * norm2(magnetism[j].field.as<double>()) * (outlook.first_step ? 1 / density : density);
  }
  return domain::gathered(bodies);
}

bool isolated(std::vector<Body> distant, const std::vector<Body>& rim, const Bulk& bulk,
              double size, const Outlook& outlook) {
  const Index count = std::ssize(distant);
  if (count > 0) distant.insert(distant.end(), rim.begin(), rim.end());
  const exec::Buffer<Body> bodies(distant);
  FindInteraction find{bodies.view(), count, bulk, 0, outlook};
  find.bulk_tide = find.tide(bulk.mass, size * size);
  return domain::merged(exec::reduce(bodies.size(), find)).value == 0;
}

}  // namespace parallax::run
