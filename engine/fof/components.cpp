#include "engine/fof/components.hpp"

#include "engine/exec/atomic.hpp"
#include "engine/exec/reduce.hpp"
#include "engine/fof/friends.hpp"
#include "engine/tree/curve_order.hpp"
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

struct ReachOfHost {
  static constexpr const char* kName = "address hosts";
  exec::View<const Position> position;
  float reach;

  PARALLAX_KERNEL tree::GroupBox operator()(Index i) const {
    return {to_narrow(position[i]), splat(reach)};
  }
};

template <class T>
void append_ghosts(const domain::SendList& ghosts, exec::Buffer<T>& field) {
  const exec::Buffer<T> arrived = ghosts.fetch<T>(field.view());
  const Index own = field.size();
  field.resize(own + arrived.size());
  exec::copy(arrived.view(), field.view().part(own, arrived.size()));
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
  exec::View<const LocalIndex> linking, of_host;
  exec::View<LocalIndex> of_particle;

  PARALLAX_KERNEL void operator()(Index j) const { of_particle[linking[j]] = of_host[j]; }
};

}  // namespace

Components find_components(const Particles& particles, const domain::Owners& owners,
                           const Linking& linking) {
  const PickLinking links{particles.type.view(), linking.types};
  exec::Buffer<LocalIndex> own;
  exec::select(particles.size(), links, own);
  const auto reach = static_cast<float>(linking.length / particles.frame.length);

  Particles hosts;
  hosts.frame = particles.frame;
  hosts.position = exec::gathered<Position>(particles.position.view(), own.view());
  hosts.id = exec::gathered<std::uint64_t>(particles.id.view(), own.view());
  const domain::SendList ghosts = domain::send_to_neighbours(
      owners, own.size(), ReachOfHost{hosts.position.view(), 1.001F * reach});
  append_ghosts(ghosts, hosts.position);
  append_ghosts(ghosts, hosts.id);
  const Index count = hosts.size();
  hosts.mass.reset(count);
  hosts.type.reset(count);
  exec::fill(hosts.mass.view(), 1);
  exec::fill(hosts.type.view(), 0);

  const exec::Scratch<LocalIndex> order(count);
  tree::Tree tree;
  {
    const exec::Scratch<tree::Key> keys(count);
    tree::CurveOrder().find_order(hosts.position.view(), keys.view(), order.view());
    hosts.position = exec::gathered<Position>(hosts.position.view(), order.view());
    exec::permute(hosts.id.view(), order.view());
    tree.build(hosts, keys.view());
  }
  const exec::Scratch<LocalIndex> root(count);
  link_friends(hosts, tree, linking.length, root.view());

  Components components{exec::Buffer<LocalIndex>(particles.size()),
                        exec::Buffer<std::uint64_t>(count), exec::Buffer<std::uint32_t>(count)};
  exec::fill(components.label.view(), ~std::uint64_t{0});
  exec::fill(components.shared.view(), 0);
  const exec::Scratch<LocalIndex> of_host(count);
  exec::launch(count, NameComponents{order.view(), root.view(), hosts.id.view(), of_host.view(),
                                     components.label.view()});
  agree_on_labels(ghosts, of_host.view(), components);

  const exec::View<LocalIndex> of_particle = components.of_particle.view();
  exec::launch(own.size(), CopyToParticles{own.view(), of_host.view(), of_particle});
  exec::launch(particles.size(), JoinNearestHost{links,
                                                 particles.position.view(),
                                                 tree.view(hosts, 0),
                                                 tree::Images::of(particles.frame),
                                                 {hosts.id.view(), reach * reach},
                                                 root.view(),
                                                 of_particle});
  return components;
}

}  // namespace parallax::fof
