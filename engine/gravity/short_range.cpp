#include "engine/gravity/short_range.hpp"

#include <algorithm>
#include <numbers>

#include "engine/exec/reduce.hpp"
#include "engine/gravity/list_builder.hpp"

namespace parallax::gravity {

/// Some of this rank's groups, against its own tree or the sources from others.
struct PairPass {
  tree::TreeView own, sources;
  tree::GroupsView groups;
  Selection chosen;
  exec::View<const Viewpoint> viewpoints;
  WalkRules rules;
  bool adds;  ///< To the results of an earlier pass.
  float to_acceleration;
  exec::View<Vec3f> acceleration;
  exec::View<float> depth, work;       ///< Either may be empty.
  exec::View<LocalIndex> list_length;  ///< By group, if there is `work` to count.
};

namespace {

constexpr float kLargestAngle = 0.7F;
constexpr float kEstimateAngle = 0.5F;
constexpr double kWidestGroupInCuts = 2;

template <bool kMoving>
struct ViewGroups {
  static constexpr const char* kName = "bound groups";
  static constexpr Index kWork = 128;
  tree::TreeView tree;
  tree::GroupsView groups;
  WalkRules rules;
  float tolerance;                ///< Per unit of `scale`; negative for an estimate.
  exec::View<const Vec3f> scale;  ///< The acceleration that errors are weighed against.
  exec::View<Viewpoint> viewpoints;

  PARALLAX_KERNEL void operator()(Index group) const {
    float weakest2 = exec::kLargestFloat;
    float smallest = exec::kLargestFloat;
    float largest = 0;
    for (int member = 0; member < groups.members(group); ++member) {
      const LocalIndex i = groups.particle(group, member);
      weakest2 = exec::min(weakest2, norm2(scale[i] * tolerance));
      smallest = exec::min(smallest, rules.support.of(tree.type[i]));
      largest = exec::max(largest, rules.support.of(tree.type[i]));
    }
    const float angle = tolerance < 0 ? kEstimateAngle : kLargestAngle;
    viewpoints[group] = {tree::bound_group<kMoving>(tree, groups, group, rules.travel),
                         tolerance < 0 ? exec::kLargestFloat : exec::sqrt(weakest2), angle * angle,
                         smallest, largest};
  }
};

template <bool kMoving, bool kWithPotential>
struct ShortRangeTask {
  static constexpr const char* kName = "short-range pairs";
  using Anchor = Vec3i;
  template <class Real>
  using Target = gravity::Target<Real>;
  template <class Real>
  using Sum = Field<Real>;

  ShortRangeForce<kWithPotential> pair;
  PairPass pass;

  [[nodiscard]] PARALLAX_KERNEL int members(Index j) const {
    return pass.groups.members(pass.chosen[j]);
  }

  PARALLAX_KERNEL Anchor walk(Index j, exec::SourceList<FarSource>& far,
                              exec::SourceList<NearSource>& near) const {
    const WalkRules& rules = pass.rules;
    const Viewpoint group = pass.viewpoints[pass.chosen[j]];
    auto lists =
        ListBuilder<kMoving>::of({pass.sources, group, rules.support, rules.cut2}, far, near);
    rules.images.walk(pass.sources, group.box, rules.reach(), lists);
    far.size = lists.far.size;
    near.size = lists.near.size;
    if (pass.work.size() > 0) pass.list_length[j] = far.size + near.size;
    return group.box.centre;
  }

  [[nodiscard]] PARALLAX_KERNEL Target<float> target(Index j, int member,
                                                     const Anchor& centre) const {
    const LocalIndex i = pass.groups.particle(pass.chosen[j], member);
    const tree::TreeView& own = pass.own;
    return {own.drift > 0 ? own.particle<true>(i, centre) : own.particle<false>(i, centre),
            1 / pass.rules.support.of(own.type[i])};
  }

  PARALLAX_KERNEL void store(Index j, int member, const Field<float>& sum) const {
    const LocalIndex i = pass.groups.particle(pass.chosen[j], member);
    put(pass.acceleration[i], sum.acceleration * pass.to_acceleration);
    if constexpr (kWithPotential) put(pass.depth[i], sum.depth);
    if (pass.work.size() > 0) put(pass.work[i], static_cast<float>(pass.list_length[j]));
  }

  template <class T>
  PARALLAX_KERNEL void put(T& result, const T& value) const {
    result = pass.adds ? result + value : value;
  }
};

struct Binding {
  double depth = 0;  ///< The sum of mass times depth.
  double mass = 0;
  PARALLAX_KERNEL void merge(const Binding& other) {
    depth += other.depth;
    mass += other.mass;
  }
};

/// A particle meets itself, at the depth m / softening, of which the mesh holds a part.
struct SumBinding {
  static constexpr const char* kName = "short-range energy";
  exec::View<const float> depth;
  exec::View<const float> mass;
  exec::View<const std::uint8_t> type;
  Softening softening;

  PARALLAX_KERNEL Binding operator()(Index i) const {
    const double m = mass[i];
    return {m * (depth[i] - m / softening.of(type[i])), m};
  }
};

}  // namespace

struct ShortRange::Pass {
  PairPass pairs;
  ForceSplit split;
};

ShortRange::Result ShortRange::accelerate(Particles& particles, const tree::Tree& tree,
                                          const domain::Owners& owners, const Request& request,
                                          Timers& timers) {
  const tree::TreeView view = tree.view(particles, request.age.drift);
  const Stopwatch grouping;
  const double length = particles.frame.length;
  // Floats relative to the centre of a wider group would be coarser than both the narrow positions
  // and a thousandth of the softening.
  const double precise = std::max(length / 32, 1e4 * request.softening.smallest());
  const double widest =
      std::min(precise, cut_ ? kWidestGroupInCuts * cut_->length : length) / length;
  const tree::GroupsView groups =
      groups_.form(tree, view, request.active, static_cast<float>(widest));

  const ForceSplit split = cut_ ? ForceSplit::at(cut_->length / length, cut_->shape) : ForceSplit{};
  const WalkRules rules{tree::Images::of(particles.frame),
                        request.softening.scaled(kSplineSupport / length), split.cut2,
                        static_cast<float>(request.age.drift * request.age.speed / length)};
  const double to_acceleration = gravity_constant_ / (length * length);
  const float tolerance = request.estimate ? -1 : static_cast<float>(tolerance_ / to_acceleration);
  const exec::View<const Vec3f> scale =
      (cut_ ? particles.mesh_acceleration : particles.short_acceleration).view();
  const exec::Scratch<Viewpoint> viewpoints(groups.size());
  if (view.drift > 0) {
    exec::launch(groups.size(),
                 ViewGroups<true>{view, groups, rules, tolerance, scale, viewpoints.view()});
  } else {
    exec::launch(groups.size(),
                 ViewGroups<false>{view, groups, rules, tolerance, scale, viewpoints.view()});
  }
  timers.add("groups", grouping.seconds());
  if (!domain::alone()) {
    const Timers::Scope scope(timers, "export");
    others_.request(owners, view, rules, viewpoints.view());
  }

  const exec::Scratch<float> depth(request.with_energy ? particles.size() : 0);
  const exec::Scratch<LocalIndex> list_length(particles.work.size() > 0 ? groups.size() : 0);
  Pass pass{{view, view, groups, Selection::all(groups.size()), viewpoints.view(), rules, false,
             static_cast<float>(to_acceleration), particles.short_acceleration.view(), depth.view(),
             particles.work.view(), list_length.view()},
            split};
  std::int64_t interactions = sum_pairs(pass, timers);
  if (!domain::alone()) {
    {
      const Timers::Scope scope(timers, "import");
      pass.pairs.sources = others_.receive(particles.frame);
    }
    pass.pairs.chosen = others_.edge_groups();
    pass.pairs.adds = true;
    interactions += sum_pairs(pass, timers);
  }
  return {interactions,
          request.with_energy ? energy(particles, request.softening, depth.view()) : 0};
}

std::int64_t ShortRange::sum_pairs(const Pass& pass, Timers& timers) {
  const auto& [pairs, split] = pass;
  const Index count = pairs.chosen.count;
  const exec::PairStatistics statistics =
      pairs.depth.size() > 0    ? driver_.run(count, ShortRangeTask<false, true>{{split}, pairs})
      : pairs.sources.drift > 0 ? driver_.run(count, ShortRangeTask<true, false>{{split}, pairs})
                                : driver_.run(count, ShortRangeTask<false, false>{{split}, pairs});
  timers.add("walk", statistics.walk_seconds);
  timers.add("pairs", statistics.pair_seconds);
  return statistics.interactions;
}

double ShortRange::energy(const Particles& particles, const Softening& softening,
                          exec::View<const float> depth) const {
  const double length = particles.frame.length;
  const Binding binding =
      exec::reduce(particles.size(), SumBinding{depth, particles.mass.view(), particles.type.view(),
                                                softening.scaled(1 / length)});
  double energy = -binding.depth / length;
  if (cut_) {  // The mean density has no potential.
    const Vec3d sides = particles.frame.sides();
    energy += 4 * std::numbers::pi * cut_->shape.short_range_volume() * cut_->length *
              cut_->length * binding.mass * domain::total(binding.mass) /
              (sides.x * sides.y * sides.z);
  }
  return gravity_constant_ * energy / 2;
}

}  // namespace parallax::gravity
