#include "engine/physics/boundary/outliers.hpp"

#include <algorithm>
#include <cmath>

#include "base/errors.hpp"
#include "base/log.hpp"
#include "engine/domain/migration.hpp"
#include "engine/exec/reduce.hpp"
#include "engine/physics/sph/fields.hpp"

namespace parallax::run {
namespace {

/// Particles are distant beyond a radius. A frame of `kFramePerRadius` times that resolves the
/// softening, or the gas, even when it has doubled. The radius is always large enough for the rest
/// to look like a point mass from there. "Median" is the median distance from the centre.
constexpr double kRadiusPerSoftening = 0x1p18;
constexpr double kRadiusPerSupport = 0x1p16;
constexpr double kRadiusPerMedianWithNewGas = 1024;  ///< New gas has no supports yet.
constexpr double kLeastRadiusPerMedian = 64;
constexpr double kFramePerRadius = 2.5;

/// Up to `kMostStragglers` particles always count as a fringe. More do only if they do not outweigh
/// the rest, and are at most `kMostDistantShare` of all particles.
constexpr double kMostStragglers = 8;
constexpr double kMostDistantShare = 1.0 / 8;

constexpr Index kCoreSamples = 1024;

struct SamplePlaces {
  static constexpr const char* kName = "sample places";
  Frame frame;
  exec::View<const Position> position;
  exec::View<Vec3d> places;

  PARALLAX_KERNEL void operator()(Index s) const {
    places[s] = frame.to_space(position[s * position.size() / places.size()]);
  }
};

struct Core {
  Vec3d centre;
  double median_distance;
};

/// The centre and the size come from medians, which outliers cannot shift.
Core find_core(const Particles& particles) {
  const Index all = domain::total(particles.size());
  exec::Buffer<Vec3d> own(
      std::min(particles.size(), exec::divide_up(kCoreSamples * particles.size(), all)));
  exec::launch(own.size(), SamplePlaces{particles.frame, particles.position.view(), own.view()});
  std::vector<Vec3d> places = domain::gathered(exec::download(own.view()));
  domain::broadcast(places);
  const auto median = [&](const auto& value) {
    std::vector<double> values;
    values.reserve(places.size());
    for (const Vec3d& place : places) values.push_back(value(place));
    std::nth_element(values.begin(), values.begin() + std::ssize(values) / 2, values.end());
    return values[values.size() / 2];
  };
  Vec3d centre{};
  for (int axis = 0; axis < 3; ++axis)
    centre[axis] = median([&](const Vec3d& place) { return place[axis]; });
  return {centre, std::sqrt(median([&](const Vec3d& place) { return norm2(place - centre); }))};
}

/// Chooses the particles on one side of a sphere.
struct PickBySphere {
  static constexpr const char* kName = "pick by distance";
  static constexpr Index kWork = 4;
  Frame frame;
  exec::View<const Position> position;
  Vec3d centre;
  double radius;
  bool inside;

  PARALLAX_KERNEL LocalIndex operator()(Index i) const {
    const bool within = norm2(frame.to_space(position[i]) - centre) < radius * radius;
    return within == inside ? static_cast<LocalIndex>(i) : exec::kNotChosen;
  }
};

struct Sides {
  exec::Buffer<LocalIndex> inside, outside;

  Sides(const Particles& particles, const Vec3d& centre, double radius) {
    PickBySphere pick{particles.frame, particles.position.view(), centre, radius, true};
    exec::select(particles.size(), pick, inside);
    pick.inside = false;
    exec::select(particles.size(), pick, outside);
  }
};

struct BulkMoments {
  double mass = 0, count = 0;
  Vec3d moment{}, momentum{};

  PARALLAX_KERNEL void merge(const BulkMoments& other) {
    mass += other.mass;
    count += other.count;
    moment += other.moment;
    momentum += other.momentum;
  }
};

struct SumBulk {
  static constexpr const char* kName = "sum the bulk";
  static constexpr Index kWork = 4;
  Selection chosen;
  exec::View<const Position> position;
  exec::View<const Vec3f> velocity;
  exec::View<const float> mass;

  PARALLAX_KERNEL BulkMoments operator()(Index j) const {
    const LocalIndex i = chosen[j];
    const double m = mass[i];
    return {m, 1, position[i].as<double>() * m,
            velocity.size() > 0 ? velocity[i].as<double>() * m : Vec3d{}};
  }
};

BulkMoments moments_of(const Particles& particles, Selection chosen) {
  return domain::merged(
      exec::reduce(chosen.count, SumBulk{chosen, particles.position.view(),
                                         particles.velocity.view(), particles.mass.view()}));
}

Bulk as_bulk(const BulkMoments& sums, const Frame& frame) {
  if (sums.mass == 0) return {0, frame.origin + splat(frame.length / 2)};
  return {sums.mass, frame.origin + sums.moment * (frame.quantum() / sums.mass),
          sums.momentum * (1 / sums.mass)};
}

struct InverseSupport {
  static constexpr const char* kName = "find the least support";
  exec::View<const std::uint8_t> type;
  Records<const GasState> gas;

  PARALLAX_KERNEL exec::Max<double> operator()(Index i) const {
    return {type[i] == kGasType && gas[i].support > 0 ? 1.0 / gas[i].support : 0};
  }
};

double radius_for_gas(const Particles& particles, const Core& core) {
  const InverseSupport kernel{particles.type.view(), particles.view<GasState>()};
  const double inverse = domain::merged(exec::reduce(particles.size(), kernel)).value;
  return inverse > 0 ? kRadiusPerSupport / inverse
                     : kRadiusPerMedianWithNewGas * core.median_distance;
}

/// Whether `far` is isolated, together with those of `near` beyond `radius`.
bool isolated_beyond(double radius, double rim_radius, const Particles& near, const Core& core,
                     const Bulk& bulk, const Particles& far, const Outlook& outlook) {
  std::vector<Body> distant = bodies_of(far, Selection::all(far.size()), outlook);
  for (Body& body : distant) body.unknown = false;  // A narrower frame may have resolved it.
  const Sides sides(near, core.centre, rim_radius);
  std::vector<Body> rim;
  for (const Body& body : bodies_of(near, Selection::of(sides.outside), outlook))
    (norm2(body.place - core.centre) < radius * radius ? rim : distant).push_back(body);
  return isolated(std::move(distant), rim, bulk, core.median_distance, outlook);
}

struct ChangeFrame {
  static constexpr const char* kName = "change frame";
  static constexpr Index kWork = 4;
  Frame from, to;
  exec::View<Position> position;

  PARALLAX_KERNEL void operator()(Index i) const {
    position[i] =
        to.moved({}, (from.origin - to.origin + position[i].as<double>() * from.quantum()) *
                         (1 / to.quantum()));
  }
};

/// Converts the positions from `first` on. Earlier particles must be in the new frame already.
void change_frame(Particles& particles, Index first, const Frame& from, const Frame& to) {
  const Index count = particles.size() - first;
  exec::launch(count, ChangeFrame{from, to, particles.position.view().part(first, count)});
  particles.frame = to;
}

/// Widens the frame about its centre until it holds a cube.
void make_room(Particles& particles, const Vec3d& centre, double half_side) {
  const Frame before = particles.frame;
  const Vec3d own_centre = before.origin + splat(before.length / 2);
  const Vec3d offset = centre - own_centre;
  const double length = 2 * (std::max(largest(offset), -smallest(offset)) + half_side);
  if (length > before.length)
    change_frame(particles, 0, before, Frame::open_cube(own_centre, length));
}

/// The frame of `to` must be wide enough for the particles that move.
void move_between(Particles& from, const exec::Buffer<LocalIndex>& leaving,
                  const exec::Buffer<LocalIndex>& staying, Particles& to) {
  const Index first = to.size();
  domain::hand_to_leader(from, leaving, staying.view(), to);
  change_frame(to, first, from.frame, to.frame);
}

}  // namespace

Bulk bulk_of(const Particles& particles) {
  return as_bulk(moments_of(particles, Selection::all(particles.size())), particles.frame);
}

std::optional<Split> split_off(Particles& near, double finest, const Outlook& outlook,
                               Particles& far) {
  const Core core = find_core(near);
  const double resolved = std::min(kRadiusPerSoftening * finest,
                                   outlook.gamma > 0 ? radius_for_gas(near, core) : HUGE_VAL);
  const double least = std::max(resolved, kLeastRadiusPerMedian * core.median_distance);
  const Frame wide = near.frame;
  for (int doublings = 0; least > 0; ++doublings) {
    const double radius = std::ldexp(least, doublings);
    const Frame narrow = Frame::open_cube(core.centre, kFramePerRadius * radius);
    if (!(1.5 * narrow.length < wide.length)) break;

    const Sides sides(near, core.centre, radius);
    const BulkMoments staying = moments_of(near, Selection::of(sides.inside));
    const BulkMoments leaving = moments_of(near, Selection::of(sides.outside));
    const bool fringe = leaving.count <= kMostStragglers ||
                        (leaving.mass <= staying.mass &&
                         leaving.count <= kMostDistantShare * (staying.count + leaving.count));
    if (!fringe) continue;
    if (leaving.count > 0 &&
        !isolated_beyond(radius, radius / 2, near, core, as_bulk(staying, wide), far, outlook)) {
      continue;
    }

    if (!domain::anywhere(far.size() > 0)) far.frame = wide;
    if (leaving.count > 0) {
      make_room(far, wide.origin + splat(wide.length / 2), wide.length / 2);
      move_between(near, sides.outside, sides.inside, far);
    }
    change_frame(near, 0, wide, narrow);
    return Split{radius, static_cast<Index>(leaving.count)};
  }
  return {};
}

bool still_isolated(const Particles& far, const Particles& near, double rim_radius,
                    const Outlook& outlook) {
  return isolated_beyond(HUGE_VAL, rim_radius, near, find_core(near), bulk_of(near), far, outlook);
}

void rejoin(Particles& far, const Vec3d& centre, double radius, Particles& near) {
  const Sides sides(far, centre, radius);
  make_room(near, centre, 1.01 * radius);
  move_between(far, sides.inside, sides.outside, near);
}

Particles without_distant(Particles particles, double linking_length) {
  // At 512 quanta a link is right to 0.2%, as for a softening. The least accepted, 50, gives 2%.
  const auto quanta = [&] { return linking_length / (particles.frame.length * kNarrowQuantum); };
  if (particles.frame.periodic || linking_length == 0 || quanta() >= 512) return particles;
  Particles far;
  if (const auto split =
          split_off(particles, linking_length, {.linking_length = linking_length}, far);
      split && split->leaving > 0) {
    logging::warn(
        "the analysis leaves out {} particles that lie over {:.4g} from the centre of the system",
        split->leaving, split->radius);
  }
  if (quanta() >= 50) return particles;
  throw InputError(
      "the linking length ({:g}) is shorter than positions resolve in a domain of {:g}",
      linking_length, particles.frame.length);
}

}  // namespace parallax::run
