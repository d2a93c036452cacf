#include "engine/analysis/halos/finder.hpp"

#include <algorithm>
#include <cmath>
#include <span>
#include <unordered_map>

#include "base/timers.hpp"
#include "engine/analysis/halos/spheres.hpp"
#include "engine/domain/domains.hpp"

namespace parallax::halos {
namespace {

/// The groups' members in the catalogue's order, as offsets from each group's first member.
struct Membership {
  PointSets sets;
  std::vector<Vec3f> velocity;  ///< Peculiar.
  std::vector<Position> origins;
};

Vec3d point_at(const Frame& frame, const Position& origin, const Vec3d& offset) {
  return frame.to_space(frame.moved(origin, offset * (1 / frame.quantum())));
}

Group describe_group(std::span<const Member> members, const Frame& frame, double a) {
  const Position origin = members.front().position;
  Group group{.label = members.front().label, .length = std::ssize(members)};
  Vec3d moment{};
  for (const Member& member : members) {
    ++group.length_by_type.at(member.type);
    group.mass += member.mass;
    moment += frame.separation(origin, member.position) * member.mass;
    group.velocity += member.velocity.as<double>() * member.mass;
  }
  const double per_mass = group.mass > 0 ? 1 / group.mass : 0;
  group.centre_of_mass = point_at(frame, origin, moment * per_mass);
  group.velocity = group.velocity * (per_mass / a);
  for (const Member& member : members) {
    const Vec3d offset = frame.separation(origin, member.position) - moment * per_mass;
    group.extent = std::max(group.extent, std::sqrt(norm2(offset)));
  }
  return group;
}

/// The groups that are long enough, longest first.
std::vector<Index> listed_groups(const Members& members, std::int64_t least) {
  std::vector<Index> listed;
  for (Index group = 0; group < members.groups(); ++group) {
    if (members.length(group) >= least) listed.push_back(group);
  }
  std::ranges::sort(listed, {}, [&](Index g) { return std::pair(-members.length(g), g); });
  return listed;
}

/// Of the membership, only what the request needs is filled in.
Membership list_groups(const Members& members, const Frame& frame, const Request& request,
                       Catalogue& catalogue) {
  const double a = request.dynamics.a;
  Membership membership;
  PointSets& sets = membership.sets;
  std::vector<Index> place(members.groups(), -1);
  for (const Index group : listed_groups(members, request.linking.min_members)) {
    place[group] = std::ssize(sets.starts) - 1;
    sets.starts.push_back(sets.starts.back() + static_cast<LocalIndex>(members.length(group)));
  }
  catalogue.groups.resize(sets.starts.size() - 1);
  membership.origins.resize(catalogue.groups.size());
  catalogue.member_ids.resize(sets.starts.back());
  sets.offset.resize(request.halos || request.subhalos ? sets.starts.back() : 0);
  sets.mass.resize(sets.offset.size());
  membership.velocity.resize(request.subhalos ? sets.starts.back() : 0);

  members.for_each_group([&](Index group, std::span<const Member> run) {
    const Index g = place[group];
    if (g < 0) return;
    catalogue.groups[g] = describe_group(run, frame, a);
    membership.origins[g] = run.front().position;
    for (Index k = 0, i = sets.starts[g]; k < std::ssize(run); ++k, ++i) {
      catalogue.member_ids[i] = run[k].id;
      if (sets.offset.empty()) continue;
      sets.offset[i] = frame.separation(run.front().position, run[k].position).as<float>();
      sets.mass[i] = run[k].mass;
      if (request.subhalos) membership.velocity[i] = run[k].velocity * static_cast<float>(1 / a);
    }
  });
  return membership;
}

void find_centres(const Membership& membership, const Frame& frame, double softening,
                  std::vector<Group>& groups) {
  const PointSets& sets = membership.sets;
  const std::vector<float> depths = Forest(sets).depths(softening);
  for (std::size_t g = 0; g < groups.size(); ++g) {
    const auto deepest =
        std::max_element(depths.begin() + sets.starts[g], depths.begin() + sets.starts[g + 1]);
    groups[g].centre =
        point_at(frame, membership.origins[g], sets.offset[deepest - depths.begin()].as<double>());
  }
}

void add_subhalos(const Membership& membership, const Frame& frame, const Dynamics& dynamics,
                  Catalogue& catalogue) {
  const std::vector<LocalIndex>& starts = membership.sets.starts;
  std::vector<std::vector<BoundSet>> by_group(catalogue.groups.size());
  for (BoundSet& set : find_bound_sets(membership.sets, membership.velocity, dynamics)) {
    by_group[std::ranges::upper_bound(starts, set.points.front()) - starts.begin() - 1].push_back(
        std::move(set));
  }

  const std::vector<std::uint64_t> ids = std::exchange(catalogue.member_ids, {});
  std::vector<bool> listed(ids.size());
  for (std::size_t g = 0; g < by_group.size(); ++g) {
    std::ranges::sort(by_group[g], {}, [](const BoundSet& set) {
      return std::pair(-set.subhalo.length, set.points.front());
    });
    catalogue.groups[g].subhalos = std::ssize(by_group[g]);
    for (auto& [points, subhalo] : by_group[g]) {
      subhalo.group_label = catalogue.groups[g].label;
      subhalo.centre = point_at(frame, membership.origins[g], subhalo.centre);
      catalogue.subhalos.push_back(subhalo);
      for (const LocalIndex i : points) {
        catalogue.member_ids.push_back(ids[i]);
        listed[i] = true;
      }
    }
    for (LocalIndex i = starts[g]; i < starts[g + 1]; ++i) {
      if (!listed[i]) catalogue.member_ids.push_back(ids[i]);
    }
  }
}

/// Gives every rank the groups of all ranks, and rank 0 their subhalos.
void pool_groups(Catalogue& catalogue) {
  const auto order = [](const Group& group) { return std::pair(-group.length, group.label); };
  const std::vector<Group> own =
      std::exchange(catalogue.groups, domain::gathered(catalogue.groups));
  const std::vector<Subhalo> subhalos = domain::gathered(std::exchange(catalogue.subhalos, {}));
  std::unordered_map<std::uint64_t, std::size_t> first_subhalo;
  for (std::size_t s = 0; s < subhalos.size(); ++s)
    first_subhalo.try_emplace(subhalos[s].group_label, s);

  std::vector<Group>& groups = catalogue.groups;
  std::ranges::sort(groups, {}, order);
  for (const Group& group : groups) {
    if (group.subhalos > 0)
      std::copy_n(&subhalos[first_subhalo[group.label]], group.subhalos,
                  std::back_inserter(catalogue.subhalos));
  }
  domain::broadcast(groups);
  for (const Group& group : own)
    catalogue.own_groups.push_back(std::ranges::lower_bound(groups, order(group), {}, order) -
                                   groups.begin());
}

}  // namespace

Catalogue find_halos(const Particles& particles, const domain::Domains& domains,
                     const Request& request) {
  const Stopwatch stopwatch;
  const Frame& frame = particles.frame;
  const Dynamics& dynamics = request.dynamics;
  Catalogue catalogue;
  {
    const Membership membership = list_groups(
        Members(particles, domains.owners(frame), request.linking), frame, request, catalogue);
    catalogue.linking_seconds = stopwatch.seconds();
    if (request.halos) find_centres(membership, frame, dynamics.softening, catalogue.groups);
    if (request.subhalos) add_subhalos(membership, frame, dynamics, catalogue);
  }
  pool_groups(catalogue);
  if (!request.halos) return catalogue;

  const exec::Scratch<tree::Key> keys(particles.size());
  domains.find_keys(particles, keys.view());
  tree::Tree tree;
  tree.build(particles, keys.view());
  std::vector<Group>& groups = catalogue.groups;
  if (request.cosmology)
    measure_overdensities(particles, tree, overdensities(*request.cosmology, dynamics.a), groups);
  catalogue.shells = measure_profiles(
      particles, tree, dynamics.a,
      std::span(groups).first(std::min<Index>(request.profiles, std::ssize(groups))));
  return catalogue;
}

}  // namespace parallax::halos
