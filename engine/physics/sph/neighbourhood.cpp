#include "engine/physics/sph/neighbourhood.hpp"

#include "engine/tree/find_keys.hpp"

namespace parallax::sph {
namespace {

struct Point {
  Vec3i at;
  float mass, support;
};

struct PredictSupport {
  static constexpr const char* kName = "predict supports";
  static constexpr Index kWork = 2;
  Prediction now;
  float per_quantum;

  PARALLAX_KERNEL float operator()(LocalIndex i) const {
    const GasIndex g = now.find(i);
    return now.gas[g.row].support * now.growth(g) * per_quantum;
  }
};

struct PredictPoint {
  static constexpr const char* kName = "predict gas positions";
  static constexpr Index kWork = 6;
  PredictSupport support;
  Frame frame;
  double quanta_per_velocity;
  exec::View<const Position> position;

  PARALLAX_KERNEL Point operator()(LocalIndex i) const {
    const Vec3d path = support.now.kicked_velocity[i].as<double>() * quanta_per_velocity;
    return {to_narrow(frame.moved(position[i], path)), support.now.mass[i], support(i)};
  }
};

/// Before the sort, the slots have this rank's particles and then the ghosts.
struct StartSlots {
  static constexpr const char* kName = "start slots";
  exec::View<const LocalIndex> own;
  exec::View<LocalIndex> origin, ghost_slots;

  PARALLAX_KERNEL void operator()(Index slot) const {
    const auto ghost = static_cast<LocalIndex>(slot - own.size());
    origin[slot] = ghost < 0 ? own[slot] : ~ghost;
    if (ghost >= 0) ghost_slots[ghost] = static_cast<LocalIndex>(slot);
  }
};

struct FillSlots {
  static constexpr const char* kName = "fill slots";
  static constexpr Index kWork = 4;
  exec::View<const Point> points;
  Selection order;
  exec::View<const LocalIndex> own;
  exec::View<LocalIndex> origin, ghost_slots;
  exec::View<Vec3i> at;
  exec::View<float> mass, support;
  exec::View<PointMass> point_masses;

  PARALLAX_KERNEL void operator()(Index slot) const {
    const LocalIndex before = order[slot];
    const auto ghost = static_cast<LocalIndex>(before - own.size());
    origin[slot] = ghost < 0 ? own[before] : ~ghost;
    if (ghost >= 0) ghost_slots[ghost] = static_cast<LocalIndex>(slot);
    at[slot] = points[before].at;
    if (kHasPoints) point_masses[slot] = {points[before].at, points[before].mass};
    mass[slot] = points[before].mass;
    support[slot] = points[before].support;
  }
};

struct IsActive {
  static constexpr const char* kName = "pick active gas";
  exec::View<const std::uint8_t> bin;
  int level;

  PARALLAX_KERNEL bool operator()(LocalIndex i) const { return bin[i] >= level; }
};

}  // namespace

void Neighbourhood::gather(const Particles& particles, const LocalTree& where, Selection active,
                           const Prediction& now) {
  ghost_finder_.note_supports(particles, where.tree, active);
  ghost_finder_.find(particles, where, active, now.level == 0);
  frame_ = particles.frame;
  ghost_slots_.reset(ghost_finder_.exports() ? ghost_finder_.exports()->route().arriving() : 0);
  const Index count = ghost_finder_.own().size() + ghost_slots_.size();
  origin_.reset(count);
  mass_.reset(count);
  support_.reset(count);
  point_masses_.reset(kHasPoints ? count : 0);
  node_support_.forget();
  active_picked_ = false;
  exec::launch(count, StartSlots{ghost_finder_.own(), origin_.view(), ghost_slots_.view()});

  const exec::Scratch<Point> points(count);
  spread(PredictPoint{{now, static_cast<float>(1 / quantum())},
                      frame_,
                      where.age.drift / frame_.quantum(),
                      particles.position.view()},
         points.view());
  const exec::Scratch<tree::Key> keys(count);
  // Straight after a sort of all particles, their gas is in order too.
  const bool in_order = ghost_finder_.complete() && where.age.drift == 0;
  const exec::Scratch<LocalIndex> order(in_order ? 0 : count);
  tree::find_keys<Point>(points.view(), curve_.table(), keys.view());
  if (!in_order) exec::sort_keys(keys.view(), order.view());
  const exec::Scratch<Vec3i> at(count);
  exec::launch(count, FillSlots{points.view(),
                                {order.view(), count},
                                ghost_finder_.own(),
                                origin_.view(),
                                ghost_slots_.view(),
                                at.view(),
                                mass_.view(),
                                support_.view(),
                                point_masses_.view()});
  tree_.build(at.view(), mass(), keys.view());
}

void Neighbourhood::update_supports(const Particles& particles, const tree::Tree& tree,
                                    Selection active, const Prediction& now) {
  ghost_finder_.note_supports(particles, tree, active);
  spread(PredictSupport{now, static_cast<float>(1 / quantum())}, support_.view());
  node_support_.find(tree_, tree::StoredValue{support_.view()});
}

Search Neighbourhood::search_for_active(const Prediction& now, Index count) {
  if (!std::exchange(active_picked_, true)) pick(IsActive{now.bin, now.level}, count, active_);
  return search_of(active_.view);
}

Search Neighbourhood::search_of(const tree::GroupsView& groups) const {
  return {tree_.view(mass()),
          tree::Images::of(frame_),
          groups,
          support_.view(),
          node_support_.view(),
          point_masses_.view(),
          exec::exact() ? 0 : tree::SweepRoom::kBreadth,
          shape_};
}

}  // namespace parallax::sph
