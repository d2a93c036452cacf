#include "engine/gravity/short_range.hpp"

#include <algorithm>
#include <numbers>

#include "engine/exec/reduce.hpp"
#include "engine/gravity/list_builder.hpp"

namespace parallax::gravity {
namespace {

constexpr float kLargestAngle = 0.7F;
constexpr float kEstimateAngle = 0.5F;
constexpr double kWidestGroupInCuts = 2;

template <bool kMoving, bool kWithPotential>
struct ShortRangeTask {
  static constexpr const char* kName = "short-range pairs";
  using Anchor = Vec3i;
  using Target = gravity::Target;
  using Sum = Field;

  ShortRangeForce<exec::FastMath, kWithPotential> pair;
  tree::TreeView tree;
  tree::GroupsView groups;
  tree::Images images;
  Softening support;
  float travel;     ///< The farthest that a particle has moved since the build.
  float tolerance;  ///< Per unit of `scale`; negative for an estimate.
  float to_acceleration;
  exec::View<const Vec3f> scale;  ///< The acceleration that errors are weighed against.
  exec::View<Vec3f> acceleration;
  exec::View<float> depth;

  [[nodiscard]] PARALLAX_KERNEL int members(Index group) const { return groups.members(group); }

  PARALLAX_KERNEL Anchor walk(Index group, exec::SourceList<FarSource>& far,
                              exec::SourceList<NearSource>& near) const {
    float weakest2 = exec::kLargestFloat;
    float smallest = exec::kLargestFloat;
    float largest = 0;
    for (int member = 0; member < members(group); ++member) {
      const LocalIndex i = groups.particle(group, member);
      weakest2 = exec::min(weakest2, norm2(scale[i] * tolerance));
      smallest = exec::min(smallest, support.of(tree.type[i]));
      largest = exec::max(largest, support.of(tree.type[i]));
    }
    const Opening opening = tolerance < 0
                                ? Opening{exec::kLargestFloat, kEstimateAngle * kEstimateAngle}
                                : Opening{exec::sqrt(weakest2), kLargestAngle * kLargestAngle};
    const tree::GroupBox box = tree::bound_group<kMoving>(tree, groups, group, travel);
    ListBuilder<kMoving> lists{tree, box, opening, support, smallest, largest, pair.split.cut2,
                               far,  near};
    const float reach2 = lists.ranges(support.largest(tree.blocks[0].types)).reach2;
    images.walk(tree, box, exec::sqrt(reach2) + travel, lists);
    far.size = lists.far.size;
    near.size = lists.near.size;
    return box.centre;
  }

  [[nodiscard]] PARALLAX_KERNEL Target target(Index group, int member, const Anchor& centre) const {
    const LocalIndex i = groups.particle(group, member);
    return {tree.particle<kMoving>(i, centre), 1 / support.of(tree.type[i])};
  }

  PARALLAX_KERNEL void store(Index group, int member, const Field& sum) const {
    const LocalIndex i = groups.particle(group, member);
    acceleration[i] = sum.acceleration * to_acceleration;
    if constexpr (kWithPotential) depth[i] = sum.depth;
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

ShortRange::Result ShortRange::accelerate(Particles& particles, const tree::Tree& tree,
                                          const Request& request, Timers& timers) {
  const tree::TreeView view = tree.view(particles, request.age.drift);
  const Stopwatch grouping;
  const double length = particles.frame.length;
  // Floats relative to the centre of a wider group would be coarser than both the narrow positions
  // and a thousandth of the softening.
  const double precise = std::max(length / 32, 1e4 * request.softening.smallest());
  const double widest = std::min(precise, cut_ ? kWidestGroupInCuts * *cut_ : length) / length;
  const tree::GroupsView groups =
      groups_.form(tree, view, request.active, static_cast<float>(widest));
  timers.add("groups", grouping.seconds());

  const exec::Scratch<float> depth(request.with_energy ? particles.size() : 0);
  const exec::PairStatistics statistics =
      request.with_energy ? sum_pairs<false, true>(particles, view, groups, request, depth.view())
      : request.age.drift > 0 ? sum_pairs<true, false>(particles, view, groups, request, {})
                              : sum_pairs<false, false>(particles, view, groups, request, {});
  timers.add("walk", statistics.walk_seconds);
  timers.add("pairs", statistics.pair_seconds);
  return {statistics.interactions,
          request.with_energy ? energy(particles, request.softening, depth.view()) : 0};
}

template <bool kMoving, bool kWithPotential>
exec::PairStatistics ShortRange::sum_pairs(Particles& particles, const tree::TreeView& tree,
                                           const tree::GroupsView& groups, const Request& request,
                                           exec::View<float> depth) {
  const double length = particles.frame.length;
  const double to_acceleration = gravity_constant_ / (length * length);
  const ShortRangeTask<kMoving, kWithPotential> task{
      .pair = {cut_ ? ForceSplit::at(*cut_ / length) : ForceSplit{}},
      .tree = tree,
      .groups = groups,
      .images = tree::Images::of(particles.frame),
      .support = request.softening.scaled(kSplineSupport / length),
      .travel = static_cast<float>(request.age.drift * request.age.speed / length),
      .tolerance = request.estimate ? -1 : static_cast<float>(tolerance_ / to_acceleration),
      .to_acceleration = static_cast<float>(to_acceleration),
      .scale = (cut_ ? particles.mesh_acceleration : particles.short_acceleration).view(),
      .acceleration = particles.short_acceleration.view(),
      .depth = depth};
  return driver_.run(groups.size(), task);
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
    energy += 4 * std::numbers::pi * kShortRangeVolume * *cut_ * *cut_ * binding.mass *
              binding.mass / (sides.x * sides.y * sides.z);
  }
  return gravity_constant_ * energy / 2;
}

}  // namespace parallax::gravity
