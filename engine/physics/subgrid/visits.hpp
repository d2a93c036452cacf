#pragma once

#include "engine/domain/owners.hpp"
#include "engine/exec/team_sums.hpp"
#include "engine/physics/sph/supply.hpp"
#include "engine/physics/subgrid/scene.hpp"
#include "engine/tree/team_search.hpp"

// Stars and black holes are few, and act on neighbours that may sleep or lie on other ranks. So
// each is sent as a guest to every rank that it may reach, and searches that rank's tree of all
// particles.
namespace parallax::subgrid {

/// A guest's place, in narrow quanta, and its reach, in frame lengths.
struct Probe {
  Vec3i at;
  float reach;
};

/// A particle within a guest's reach.
struct Neighbour {
  LocalIndex particle;
  Vec3f offset;

  [[nodiscard]] PARALLAX_KERNEL float distance() const { return exec::sqrt(norm2(offset)); }
};

/// The `Room` of a kernel in which a team searches for each guest.
using GuestRoom = tree::SearchRoom<Neighbour>;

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

  static Vicinity of(const Particles& particles, const sph::Whereabouts& where) {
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
  PARALLAX_KERNEL void search(GuestRoom& room, const Probe& probe, std::uint32_t types,
                              Use& use) const {
    tree::Matches<Neighbour, Use> found(room, use);
    Finder<Use> finder{*this, sph::Surroundings::of({probe.at, splat(1e-5F * travel)}, probe.reach),
                       types, found};
    images.sweep(tree, finder.near.box, probe.reach + travel, finder, found);
    found.finish();
  }

  /// Gives every thread the sum of what pair(neighbour, Sum&) adds for those particles.
  template <class Sum, class Pair>
  PARALLAX_KERNEL Sum sum(GuestRoom& room, const Probe& probe, std::uint32_t types,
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

/// Sends guests, each with a `probe`, to every rank that they may reach. All ranks make theirs
/// together.
template <class Guest>
class Visits {
 public:
  Visits(exec::View<const Guest> own, const domain::Owners& owners, float travel) : own_(own) {
    if (domain::alone()) return;
    abroad_.emplace(domain::ship_to_neighbours(owners, own.size(), Address{own, travel}));
    renew();
  }

  /// Sends the guests again after they have changed. Their probes must be the same.
  void renew() {
    if (!abroad_) return;
    const exec::Buffer<Guest> arrived = abroad_->fetch<Guest>(own_);
    all_.reset(own_.size() + arrived.size());
    exec::copy(own_, all_.view());
    exec::copy(arrived.view(), all_.view().part(own_.size(), arrived.size()));
  }

  /// This rank's own guests, and then those that other ranks have sent.
  [[nodiscard]] exec::View<const Guest> guests() const { return abroad_ ? all_.view() : own_; }

  /// Takes a sum for each guest, and merges into those of its own what other ranks found for them.
  template <class Sum>
  void collect(exec::View<Sum> sums) const {
    if (!abroad_) return;
    const Index arrived = abroad_->route().arriving();
    const exec::Buffer<Sum> found =
        abroad_->give_back<Sum>(sums.part(sums.size() - arrived, arrived));
    Index first = 0;
    for (const domain::Parcel& parcel : abroad_->route().outgoing()) {
      exec::launch(parcel.count, Merge<Sum>{abroad_->items().part(first, parcel.count),
                                            found.view().part(first, parcel.count), sums});
      first += parcel.count;
    }
  }

  // Kernels, which nvcc launches only if their types are public.
  struct Address {
    static constexpr const char* kName = "address guests";
    exec::View<const Guest> guests;
    float travel;

    PARALLAX_KERNEL tree::GroupBox operator()(Index g) const {
      return {guests[g].probe.at, splat(guests[g].probe.reach + travel)};
    }
  };

  template <class Sum>
  struct Merge {
    static constexpr const char* kName = "merge guests' sums";
    exec::View<const LocalIndex> items;
    exec::View<const Sum> found;
    exec::View<Sum> sums;

    PARALLAX_KERNEL void operator()(Index k) const { sums[items[k]].merge(found[k]); }
  };

 private:
  exec::View<const Guest> own_;
  exec::Buffer<Guest> all_;
  std::optional<domain::Shipment> abroad_;
};

}  // namespace parallax::subgrid
