#include "engine/fof/components.hpp"

#include "engine/exec/atomic.hpp"
#include "engine/exec/reduce.hpp"
#include "engine/exec/sort.hpp"
#include "engine/fof/friends.hpp"
#include "engine/tree/curve_order.hpp"
#include "engine/tree/find_keys.hpp"
#include "engine/tree/search.hpp"

// The hosts are this rank's linking particles, followed by ghosts of the others' within a linking
// length. A component is named by one of its hosts.
namespace parallax::fof {
namespace {

struct PickLinking {
  static constexpr const char* kName = "pick linking types";
  exec::View<const std::uint8_t> type;
  std::uint32_t types;

  PARALLAX_KERNEL LocalIndex operator()(Index i) const {
    return (types >> type[i] & 1) != 0 ? static_cast<LocalIndex>(i) : exec::kNotChosen;
  }
};

/// The particles that link: this rank's, and then the ghosts.
struct Hosts {
  Selection own;
  exec::View<const Position> position;
  exec::View<const std::uint64_t> id;
  exec::View<const Vec3i> ghost_point{};
  exec::View<const std::uint64_t> ghost_id{};

  [[nodiscard]] Index size() const { return own.count + ghost_id.size(); }
  PARALLAX_KERNEL void read(Index j, Vec3i& value) const {
    value = j < own.count ? to_narrow(position[own[j]]) : ghost_point[j - own.count];
  }
  PARALLAX_KERNEL void read(Index j, std::uint64_t& value) const {
    value = j < own.count ? id[own[j]] : ghost_id[j - own.count];
  }
};

/// Their points or their IDs. Those are read anew when they are needed, to spare the memory.
template <class T>
struct ReadHosts {
  static constexpr const char* kName = "read hosts";
  Hosts hosts;
  Selection chosen;
  exec::View<T> values;

  PARALLAX_KERNEL void operator()(Index i) const { hosts.read(chosen[i], values[i]); }
};

/// An empty list stands for all hosts.
template <class T>
void read_hosts(const Hosts& hosts, exec::View<const LocalIndex> list, exec::View<T> values) {
  exec::launch(values.size(), ReadHosts<T>{hosts, {list, values.size()}, values});
}

/// Leaves the hosts' order along the curve in `order`.
tree::Tree tree_of(const Hosts& hosts, exec::View<LocalIndex> order) {
  const exec::Scratch<tree::Key> keys(hosts.size());
  {
    const exec::Scratch<Vec3i> points(hosts.size());
    read_hosts(hosts, {}, points.view());
    tree::find_keys<Vec3i>(points.view(), tree::CurveOrder().table(), keys.view());
  }
  exec::sort_keys(keys.view(), order);
  const exec::Scratch<Vec3i> points(hosts.size());
  read_hosts(hosts, order, points.view());
  const exec::Scratch<float> mass(hosts.size());
  exec::fill(mass.view(), 1);
  tree::Tree tree;
  tree.build(points.view(), mass.view(), keys.view());
  return tree;
}

struct ReachOfHost {
  static constexpr const char* kName = "address hosts";
  Selection own;
  exec::View<const Position> position;
  float reach;

  PARALLAX_KERNEL tree::GroupBox operator()(Index j) const {
    return {to_narrow(position[own[j]]), splat(reach)};
  }
};

template <class T>
exec::Buffer<T> values_of_ghosts(const Hosts& hosts, const domain::SendList& ghosts) {
  exec::Buffer<T> leaving(ghosts.items().size());
  read_hosts(hosts, ghosts.items(), leaving.view());
  return domain::delivered<T>(ghosts.route(), leaving.view());
}

/// Reads the hosts in curve order, and writes their components in the hosts' original order.
struct NameComponents {
  static constexpr const char* kName = "name components";
  exec::View<const LocalIndex> order, root;
  exec::View<const std::uint64_t> id;
  exec::View<LocalIndex> of_host;
  exec::View<std::uint64_t> label;

  PARALLAX_KERNEL void operator()(Index i) const {
    of_host[order[i]] = root[i];
    exec::atomic::lower(label[root[i]], id[i]);
  }
};

struct MarkShared {
  static constexpr const char* kName = "mark shared components";
  exec::View<const LocalIndex> components;
  exec::View<std::uint32_t> shared;

  PARALLAX_KERNEL void operator()(Index i) const { exec::atomic::store(shared[components[i]], 1U); }
};

struct LowerLabels {
  static constexpr const char* kName = "lower labels";
  exec::View<const LocalIndex> of_ghost;
  exec::View<const std::uint64_t> heard;
  exec::View<std::uint64_t> label;

  PARALLAX_KERNEL exec::Max<int> operator()(Index i) const {
    const bool lower = heard[i] < exec::atomic::load(label[of_ghost[i]]);
    exec::atomic::lower(label[of_ghost[i]], heard[i]);
    return {lower ? 1 : 0};
  }
};

/// Each round carries a label across one more edge between ranks.
void agree_on_labels(const domain::SendList& ghosts, exec::View<const LocalIndex> of_host,
                     Components& components) {
  const Index count = ghosts.route().arriving();
  const exec::View<const LocalIndex> of_ghost = of_host.part(of_host.size() - count, count);
  const exec::Buffer<LocalIndex> of_sent = exec::gathered(of_host, ghosts.items());
  exec::launch(count, MarkShared{of_ghost, components.shared.view()});
  exec::launch(of_sent.size(), MarkShared{of_sent.view(), components.shared.view()});
  for (bool changed = true; changed;) {
    const auto told = exec::gathered<std::uint64_t>(components.label.view(), of_sent.view());
    const auto heard = domain::delivered(ghosts.route(), told.view());
    changed = domain::merged(
                  exec::reduce(count, LowerLabels{of_ghost, heard.view(), components.label.view()}))
                  .value != 0;
  }
}

struct NearestHost {
  exec::View<const std::uint64_t> id;
  float radius2;
  LocalIndex nearest = tree::kNone;

  PARALLAX_KERNEL void operator()(LocalIndex j, const Vec3f& /*offset*/, float distance2) {
    if (distance2 > radius2) return;
    if (distance2 == radius2 && nearest != tree::kNone && id[nearest] < id[j]) return;
    radius2 = distance2;
    nearest = j;
  }
};

struct JoinNearestHost {
  static constexpr const char* kName = "join nearest host";
  static constexpr Index kWork = 16;
  PickLinking links;
  exec::View<const Position> position;
  tree::TreeView hosts;
  tree::Images images;
  NearestHost search;
  exec::View<const LocalIndex> root;
  exec::View<LocalIndex> of_particle;

  PARALLAX_KERNEL void operator()(Index i) const {
    if (links(i) != exec::kNotChosen) return;
    const LocalIndex host = tree::search(hosts, images, to_narrow(position[i]), search).nearest;
    of_particle[i] = host == tree::kNone ? tree::kNone : root[host];
  }
};

struct CopyToParticles {
  static constexpr const char* kName = "components of hosts";
  Selection linking;
  exec::View<const LocalIndex> of_host;
  exec::View<LocalIndex> of_particle;

  PARALLAX_KERNEL void operator()(Index j) const { of_particle[linking[j]] = of_host[j]; }
};

}  // namespace

Components find_components(const Particles& particles, const domain::Owners& owners,
                           const Linking& linking) {
  const PickLinking links{particles.type.view(), linking.types};
  exec::Buffer<LocalIndex> list;
  exec::select(particles.size(), links, list);
  const Index own = list.size();
  if (own == particles.size()) list = {};
  const auto reach = static_cast<float>(linking.length / particles.frame.length);

  Hosts hosts{{list.view(), own}, particles.position.view(), particles.id.view()};
  const domain::SendList ghosts = domain::send_to_neighbours(
      owners, own, ReachOfHost{hosts.own, hosts.position, 1.001F * reach});
  const auto ghost_points = values_of_ghosts<Vec3i>(hosts, ghosts);
  const auto ghost_ids = values_of_ghosts<std::uint64_t>(hosts, ghosts);
  hosts.ghost_point = ghost_points.view();
  hosts.ghost_id = ghost_ids.view();
  const Index count = hosts.size();

  const exec::Scratch<LocalIndex> order(count);
  tree::Tree tree = tree_of(hosts, order.view());
  const exec::Scratch<LocalIndex> root(count);
  const exec::Scratch<std::uint64_t> id(count);
  read_hosts(hosts, order.view(), id.view());
  Components components;
  link_friends(tree, particles.frame, linking.length, root.view());
  components.of_particle.reset(particles.size());
  exec::launch(particles.size(), JoinNearestHost{links,
                                                 particles.position.view(),
                                                 tree.view({}),
                                                 tree::Images::of(particles.frame),
                                                 {id.view(), reach * reach},
                                                 root.view(),
                                                 components.of_particle.view()});
  tree = {};
  components.label.reset(count);
  components.shared.reset(count);
  exec::fill(components.label.view(), ~std::uint64_t{0});
  exec::fill(components.shared.view(), 0);
  const exec::Scratch<LocalIndex> of_host(count);
  exec::launch(count, NameComponents{order.view(), root.view(), id.view(), of_host.view(),
                                     components.label.view()});
  agree_on_labels(ghosts, of_host.view(), components);
  exec::launch(own, CopyToParticles{hosts.own, of_host.view(), components.of_particle.view()});
  return components;
}

}  // namespace parallax::fof
