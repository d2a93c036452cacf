#pragma once

#include "engine/domain/owners.hpp"
#include "engine/exec/team_sums.hpp"
#include "engine/physics/sph/ghost_finder.hpp"
#include "engine/physics/subgrid/baryons.hpp"
#include "engine/tree/team_search.hpp"

// Stars and black holes are few, and act on neighbours that may sleep or lie on other ranks. So
// each is sent as a query to every rank that it may reach, and searches that rank's tree of all
// particles.
namespace parallax::subgrid {

/// A query's place, in narrow quanta, and its reach, in frame lengths.
struct Probe {
  Vec3i at;
  float reach;
};

/// A particle within a query's reach.
struct Neighbour {
  LocalIndex particle;
  Vec3f offset;

  [[nodiscard]] PARALLAX_KERNEL float distance() const { return exec::sqrt(norm2(offset)); }
};

/// The `Room` of a kernel in which a team searches for each query.
using QueryRoom = tree::SearchRoom<Neighbour>;

/// This rank's particles as they are now. Kicks since the tree's last fit have not moved them.
struct Vicinity {
  tree::TreeView tree;
  tree::Images images;
  exec::View<const LocalIndex> leaf_of;
  exec::View<const Position> position;
  double quanta_per_velocity;
  float travel;
  float frame_length;
  float widest;  ///< The greatest reach.

  static Vicinity of(const Particles& particles, const sph::LocalTree& where) {
    const Frame& frame = particles.frame;
    return {
        where.tree.view(particles, where.age.drift),
        tree::Images::of(frame),
        where.tree.leaf_of(),
        particles.position.view(),
        where.age.drift / frame.quantum(),
        static_cast<float>(where.age.drift * where.age.speed / frame.length),
        static_cast<float>(frame.length),
        static_cast<float>(frame.periodic ? 0.499 * smallest(frame.sides()) / frame.length : 1)};
  }

  [[nodiscard]] PARALLAX_KERNEL Vec3i place(LocalIndex i) const {
    return to_narrow(position[i] +
                     (tree.velocity[i].as<double>() * quanta_per_velocity).as<std::int64_t>());
  }

  /// The whole team calls use(neighbour, exists), for the particles within reach whose type's bit
  /// is set.
  template <class Use>
  PARALLAX_KERNEL void search(QueryRoom& room, const Probe& probe, std::uint32_t types,
                              Use& use) const {
    tree::Matches<Neighbour, Use> found(room, use);
    Finder<Use> finder{*this, sph::Surroundings::of({probe.at, splat(1e-5F * travel)}, probe.reach),
                       types, found};
    images.sweep(tree, finder.near.box, probe.reach + travel, finder, found);
    found.finish();
  }

  /// Gives every thread the sum of what pair(neighbour, Sum&) adds for those particles.
  template <class Sum, class Pair>
  PARALLAX_KERNEL Sum sum(QueryRoom& room, const Probe& probe, std::uint32_t types,
                          const Pair& pair) const {
    Adder<Sum, Pair> adder{pair, {}};
    search(room, probe, types, adder);
    return adder.sum.finish();
  }

  template <class Sum, class Pair>
  struct Adder {
    const Pair& pair;
    exec::TeamSum<Sum> sum;

    PARALLAX_KERNEL void operator()(const Neighbour& neighbour, bool exists) {
      if (exists) pair(neighbour, sum.next());
    }
  };

  template <class Use>
  struct Finder {
    const Vicinity& all;
    sph::Surroundings near;
    std::uint32_t types;
    tree::Matches<Neighbour, Use>& found;

    template <class At>
    [[nodiscard]] PARALLAX_KERNEL std::uint32_t open(At at, Index index,
                                                     const Vec3i& origin) const {
      if ((all.tree.blocks[index].types & types) == 0) return 0;
      const typename At::Real no_reach{};
      return all.tree.drift > 0 ? near.nodes_within<true>(all.tree, index, origin, no_reach, at)
                                : near.nodes_within<false>(all.tree, index, origin, no_reach, at);
    }

    template <class At>
    PARALLAX_KERNEL void window(At /*at*/, LocalIndex first, std::uint32_t lanes,
                                const Vec3i& origin) const {
      for (LocalIndex i = first; lanes != 0; ++i, lanes >>= 1) {
        if ((types >> all.tree.type[i] & 1) == 0) continue;
        const Vec3f offset = (all.place(i).template as<std::int64_t>() - origin.as<std::int64_t>())
                                 .template as<float>() *
                             kNarrowQuantum;
        if (norm2(offset) < near.radius * near.radius) found.append({i, offset});
      }
    }
  };
};

/// Sends queries, each with a `probe`, to every rank that they may reach. All ranks make theirs
/// together.
template <class Query>
class RemoteSearch {
 public:
  RemoteSearch(exec::View<const Query> own, const domain::Owners& owners, float travel)
      : own_(own) {
    if (domain::alone()) return;
    sent_.emplace(domain::send_to_neighbours(owners, own.size(), Address{own, travel}));
    renew();
  }

  /// Sends the queries again after they have changed. Their probes must be the same.
  void renew() {
    if (!sent_) return;
    const exec::Buffer<Query> arrived = sent_->fetch<Query>(own_);
    all_.reset(own_.size() + arrived.size());
    exec::copy(own_, all_.view());
    exec::copy(arrived.view(), all_.view().part(own_.size(), arrived.size()));
  }

  /// This rank's own queries, and then those that other ranks have sent.
  [[nodiscard]] exec::View<const Query> queries() const { return sent_ ? all_.view() : own_; }

  /// Takes a sum for each query, and merges into those of its own what other ranks found for them.
  template <class Sum>
  void collect(exec::View<Sum> sums) const {
    if (!sent_) return;
    const Index arrived = sent_->route().arriving();
    const exec::Buffer<Sum> found =
        sent_->give_back<Sum>(sums.part(sums.size() - arrived, arrived));
    Index first = 0;
    for (const domain::SendCount& peer : sent_->route().outgoing()) {
      exec::launch(peer.count, Merge<Sum>{sent_->items().part(first, peer.count),
                                          found.view().part(first, peer.count), sums});
      first += peer.count;
    }
  }

  // Kernels, which nvcc launches only if their types are public.
  struct Address {
    static constexpr const char* kName = "address queries";
    exec::View<const Query> queries;
    float travel;

    PARALLAX_KERNEL tree::GroupBox operator()(Index g) const {
      return {queries[g].probe.at, splat(queries[g].probe.reach + travel)};
    }
  };

  template <class Sum>
  struct Merge {
    static constexpr const char* kName = "merge queries' sums";
    exec::View<const LocalIndex> items;
    exec::View<const Sum> found;
    exec::View<Sum> sums;

    PARALLAX_KERNEL void operator()(Index k) const { sums[items[k]].merge(found[k]); }
  };

 private:
  exec::View<const Query> own_;
  exec::Buffer<Query> all_;
  std::optional<domain::SendList> sent_;
};

}  // namespace parallax::subgrid
