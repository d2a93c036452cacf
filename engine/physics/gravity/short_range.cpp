#include "engine/physics/gravity/short_range.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "engine/exec/reduce.hpp"
#include "engine/physics/gravity/list_builder.hpp"
#include "engine/physics/gravity/sift.hpp"

namespace parallax::gravity {
namespace {

constexpr float kLargestAngle = 0.7F;
constexpr float kEstimateAngle = 0.5F;
constexpr double kWidestGroupInCuts = 2;

/// A group far smaller than the cut lies in a core, where the mesh carries little of the force. Its
/// tolerance grows up to twofold.
PARALLAX_KERNEL float leeway(const tree::GroupBox& group, float cut2) {
  constexpr float kCoreInCuts = 0.02F;
  const float core2 = kCoreInCuts * kCoreInCuts * cut2;
  return cut2 < exec::kLargestFloat ? 1 + core2 / (core2 + norm2(group.half)) : 1;
}

/// Finding them costs the same for each particle, and what they save an active one grows as the
/// inverse root of the tolerance. At zero, no node is accepted.
bool multipoles_pay(Index active, Index particles, double tolerance) {
  return tolerance > 0 &&
         static_cast<double>(active) >= 3 * std::sqrt(tolerance) * static_cast<double>(particles);
}

}  // namespace

/// This rank's groups, and what their viewpoints follow from.
struct Viewers {
  tree::TreeView tree;
  tree::GroupsView groups;
  WalkRules rules;
  float tolerance;                ///< Per unit of `scale`; negative for an estimate.
  exec::View<const Vec3f> scale;  ///< The acceleration that errors are weighed against.

  template <bool kMoving, class Team>
  [[nodiscard]] PARALLAX_KERNEL Viewpoint viewpoint(Team team, Index group) const {
    float weakest2 = exec::kLargestFloat;
    float smallest = exec::kLargestFloat;
    float largest = 0;
    for (int member = team.rank(); member < groups.members(group); member += Team::kSize) {
      const LocalIndex i = groups.particle(group, member);
      weakest2 = exec::min(weakest2, norm2(scale[i] * tolerance));
      smallest = exec::min(smallest, rules.support.of(tree.type[i]));
      largest = exec::max(largest, rules.support.of(tree.type[i]));
    }
    const float angle = tolerance < 0 ? kEstimateAngle : kLargestAngle;
    const tree::GroupBox box = tree::bound_group<kMoving>(team, tree, groups, group, rules.travel);
    const float allowed = exec::sqrt(team.min(weakest2)) * leeway(box, rules.cut2);
    return {box, tolerance < 0 ? exec::kLargestFloat : allowed, angle * angle, team.min(smallest),
            team.max(largest)};
  }
};

/// Some of this rank's groups, against its own tree or the sources from others.
struct PairPass {
  Viewers own;
  tree::TreeView sources;
  Selection chosen;
  exec::View<const Viewpoint> viewpoints;  ///< Stored only if other ranks need them.
  Softening inverse_support;
  float widest2;  ///< The square of the widest support, which a GPU would else keep in a register.
  bool adds;      ///< To the results of an earlier pass.
  float to_acceleration;
  exec::View<Vec3f> acceleration;
  exec::View<float> depth, work;  ///< Either may be empty.
};

namespace {

struct ViewGroups {
  static constexpr const char* kName = "bound groups";
  static constexpr Index kWork = 128;
  Viewers own;
  exec::View<Viewpoint> viewpoints;

  PARALLAX_KERNEL void operator()(Index group) const {
    const Viewpoint found = own.tree.drift > 0 ? own.viewpoint<true>(exec::Team{}, group)
                                               : own.viewpoint<false>(exec::Team{}, group);
    if (exec::Team::rank() == 0) viewpoints[group] = found;
  }
};

template <bool kMoving, bool kWithPotential, bool kExpands = false>
struct ShortRangeTask {
  static constexpr const char* kName = "short-range pairs";
  static constexpr int kCrew = kWithPotential ? 4 : 2;
  using Anchor = Viewpoint;
  using Room = tree::SweepRoom;
  template <class Real>
  using Target = gravity::Target<Real>;
  template <class Real>
  using Sum = Field<Real>;

  std::conditional_t<kExpands, MultipoleForce<kWithPotential>, ShortRangeForce<kWithPotential>>
      pair;
  PairPass pass;

  [[nodiscard]] PARALLAX_KERNEL int members(Index j) const {
    return pass.own.groups.members(pass.chosen[j]);
  }

  template <class Team>
  [[nodiscard]] PARALLAX_KERNEL Anchor anchor(Team team, Index j) const {
    if (pass.viewpoints.size() > 0) return pass.viewpoints[pass.chosen[j]];
    return pass.own.template viewpoint<kMoving>(team, j);
  }

  template <class Lists>
  PARALLAX_KERNEL void walk(const Anchor& group, Lists& lists) const {
    using Builder = ListBuilder<kMoving, kExpands, Lists>;
    const WalkRules& rules = pass.own.rules;
    Builder builder{{pass.sources, group, rules.support, rules.cut2},
                    Builder::table_of(rules.support),
                    Builder::table_of(pass.inverse_support),
                    lists,
                    pass.widest2};
    if constexpr (!kWithPotential)
      builder.test.meet_all_if_alike();  // It has no register to spare.
    rules.images.sweep(pass.sources, group.box, rules.reach(), builder, lists);
  }

  [[nodiscard]] PARALLAX_KERNEL Target<float> target(Index j, int member,
                                                     const Anchor& group) const {
    const LocalIndex i = pass.own.groups.particle(pass.chosen[j], member);
    const tree::TreeView& own = pass.own.tree;
    const Vec3i& centre = group.box.centre;
    return {own.drift > 0 ? own.particle<true>(i, centre) : own.particle<false>(i, centre),
            pass.inverse_support.of(own.type[i])};
  }

#if defined(PARALLAX_BACKEND_HOST)
  [[nodiscard]] PairLists sift(const Target<exec::WideFloats>& members, const Anchor& group,
                               const PairLists& all, const PairLists& empty) const
    requires(!kExpands)
  {
    return gravity::sift(members.position, group, pass.own.rules.cut2, all, empty);
  }
#endif

  PARALLAX_KERNEL void store(Index j, int member, const Field<float>& far, const Field<float>& near,
                             LocalIndex sources) const {
    const LocalIndex i = pass.own.groups.particle(pass.chosen[j], member);
    put(pass.acceleration[i], (far.acceleration + near.acceleration) * pass.to_acceleration);
    if constexpr (kWithPotential) put(pass.depth[i], far.depth + near.depth);
    if (pass.work.size() > 0) put(pass.work[i], static_cast<float>(sources));
  }

  template <class T>
  PARALLAX_KERNEL void put(T& result, const T& value) const {
    result = pass.adds ? result + value : value;
  }
};

/// `basis` is what the task's pair function is made from.
template <bool kExpands, class Driver, class Basis>
exec::PairStatistics run_task(Driver& driver, exec::Count groups, const PairPass& pass,
                              const Basis& basis) {
  if (pass.depth.size() > 0)
    return driver.run(groups, ShortRangeTask<false, true, kExpands>{{basis}, pass});
  if (pass.sources.drift > 0)
    return driver.run(groups, ShortRangeTask<true, false, kExpands>{{basis}, pass});
  return driver.run(groups, ShortRangeTask<false, false, kExpands>{{basis}, pass});
}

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

ShortRange::Result ShortRange::accelerate(Particles& particles, const tree::Tree& tree,
                                          const domain::Owners& owners, const Request& request,
                                          Timers& timers) {
  const tree::TreeView view = tree.view(particles, request.age.drift);
  std::optional<Timers::Scope> grouping(std::in_place, timers, "groups");
  const double length = particles.frame.length;
  // Floats relative to the centre of a wider group would be coarser than both the narrow positions
  // and a thousandth of the softening.
  const double precise = std::max(length / 32, 1e4 * request.softening.smallest());
  const double widest =
      std::min(precise, cut_ ? kWidestGroupInCuts * cut_->length : length) / length;
  const tree::GroupsView groups =
      domain::alone()
          ? groups_.form_uncounted(tree, view, request.active, static_cast<float>(widest))
          : groups_.form(tree, view, request.active, static_cast<float>(widest));

  const ForceSplit split = cut_ ? ForceSplit::at(cut_->length / length, cut_->shape) : ForceSplit{};
  const WalkRules rules{tree::Images::of(particles.frame),
                        request.softening.scaled(kSplineSupport / length), split.cut2,
                        static_cast<float>(request.age.drift * request.age.speed / length)};
  const double to_acceleration = gravity_constant_ / (length * length);
  const float tolerance = request.estimate ? -1 : static_cast<float>(tolerance_ / to_acceleration);
  const exec::View<const Vec3f> scale =
      (cut_ ? particles.mesh_acceleration : particles.short_acceleration).view();
  const Viewers own{view, groups, rules, tolerance, scale};
  const exec::Scratch<Viewpoint> viewpoints(domain::alone() ? 0 : groups.size());
  exec::launch_teams(viewpoints.view().size(), ViewGroups{own, viewpoints.view()});
  grouping.reset();
  const bool expands = !cut_ && !request.estimate &&
                       multipoles_pay(domain::total(request.active.count),
                                      domain::total(particles.size()), tolerance_);
  const exec::Scratch<Multipole> multipoles(expands ? view.blocks.size() * tree::kOctants : 0);
  if (expands) find_multipoles(view, multipoles.view());
  if (!domain::alone()) {
    const Timers::Scope scope(timers, "export");
    others_.request(owners, view, multipoles.view(), rules, viewpoints.view());
  }

  const exec::Scratch<float> depth(request.with_energy ? particles.size() : 0);
  PairPass pass{own,
                view,
                {},
                viewpoints.view(),
                rules.support.inverse(),
                rules.support.largest(~0U) * rules.support.largest(~0U),
                false,
                static_cast<float>(to_acceleration),
                particles.short_acceleration.view(),
                depth.view(),
                particles.work.view()};
  Result result{};
  const auto sum_pairs = [&](exec::Count count, exec::View<const Multipole> of_nodes) {
    std::optional<Timers::Scope> fused;
    if (exec::kWarps) fused.emplace(timers, "pairs");
    const exec::PairStatistics statistics =
        expands ? run_task<true>(multipole_driver_, count, pass, of_nodes)
                : run_task<false>(driver_, count, pass, split);
    statistics.add_to(timers);
    result.interactions.push_back(statistics.interactions);
  };
  sum_pairs(groups.count(), multipoles.view());
  if (!domain::alone()) {
    {
      const Timers::Scope scope(timers, "import");
      pass.sources = others_.receive();
    }
    pass.chosen = others_.edge_groups();
    pass.adds = true;
    sum_pairs({pass.chosen.count}, others_.multipoles());
    others_.finish();
  }
  if (request.with_energy) result.energy = energy(particles, request.softening, depth.view());
  return result;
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
