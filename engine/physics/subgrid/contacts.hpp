#pragma once

#include <algorithm>

#include "engine/exec/scan.hpp"
#include "engine/exec/sort.hpp"
#include "engine/physics/subgrid/remote_search.hpp"

namespace parallax::subgrid {

/// An interaction between a query and one of this rank's particles.
struct alignas(16) Contact {
  LocalIndex particle, query;
  float weight;
  std::int32_t claims;  ///< Not zero if the query is to swallow the particle.

  PARALLAX_KERNEL static Contact none() { return {tree::kNone, 0, 0, 0}; }
};

/// Runs twice. First each query searches, counts its contacts, and keeps them in a draft of the
/// usual length. Then it moves them to their place, or searches again if they did not fit.
template <class K>
struct ListContacts {
  static constexpr const char* kName = K::kName;
  static constexpr Index kWork = K::kWork;
  using Room = QueryRoom;
  Vicinity vicinity;
  K kernel;
  Index usual;
  exec::View<Contact> drafts;
  exec::View<LocalIndex> starts;  ///< With one more for the end.
  exec::View<Contact> all;        ///< Empty the first time.

  struct Lister {
    const K& kernel;
    LocalIndex query;
    exec::TeamList<Contact> list;

    PARALLAX_KERNEL void operator()(const Neighbour& neighbour, bool exists) {
      const Contact contact = exists ? kernel(query, neighbour) : Contact::none();
      list.append(contact.particle != tree::kNone, contact);
    }
  };

  PARALLAX_KERNEL void operator()(Index g, Room& room) const {
    const bool drafting = all.size() == 0;
    const exec::View<Contact> draft = drafts.part(g * usual, usual);
    const exec::View<Contact> list =
        drafting ? draft : all.part(starts[g], starts[g + 1] - starts[g]);
    if (!drafting && list.size() <= usual) {
      for (Index k = exec::Team::rank(); k < list.size(); k += exec::Team::kSize)
        list[k] = draft[k];
      return;
    }
    Lister lister{kernel, static_cast<LocalIndex>(g), {list}};
    const Probe probe = kernel.probe(lister.query);
    if (probe.reach > 0) vicinity.search(room, probe, K::kTypes, lister);
    if (!drafting || exec::Team::rank() != 0) return;
    starts[g] = lister.list.size;
    if (g == 0) starts[starts.size() - 1] = 0;
  }
};

/// All contacts of a pass, by query and by particle. One item then serves each particle, in the
/// order of its queries, so no sum depends on the schedule.
class Contacts {
 public:
  /// From kernel(query, neighbour), which may give none, for the particles of K::kTypes within
  /// kernel.probe(query). A query's sphere holds about `neighbours`.
  template <exec::Kernel K>
  void find(const Vicinity& vicinity, Index queries, double neighbours, const K& kernel) {
    all_.reset(0);
    if (queries > 0) {
      const Index usual = std::min(static_cast<Index>(2 * neighbours), kMostDrafted / queries);
      const exec::Scratch<Contact> drafts(queries * usual);
      query_starts_.reset(queries + 1);
      ListContacts<K> listing{vicinity, kernel, usual, drafts.view(), query_starts_.view(), {}};
      tree::launch_searches(queries, listing);
      all_.reset(exec::exclusive_scan(query_starts_.view()));
      listing.all = all_.view();
      if (all_.size() > 0) tree::launch_searches(queries, listing);
    }
    sort();
  }

  struct View {
    exec::View<Contact> all;                    ///< By query.
    exec::View<const LocalIndex> query_starts;  ///< In `all`, with one more for the end.
    exec::View<const LocalIndex> order, starts;

    [[nodiscard]] PARALLAX_KERNEL Index particles() const { return starts.size(); }
    [[nodiscard]] PARALLAX_KERNEL Index count(Index p) const {
      return (p + 1 < starts.size() ? starts[p + 1] : all.size()) - starts[p];
    }
    /// The k-th of the p-th particle that has any.
    [[nodiscard]] PARALLAX_KERNEL Contact& of(Index p, Index k) const {
      return all[order[starts[p] + k]];
    }
  };

  [[nodiscard]] View view() {
    return {all_.view(), query_starts_.view(), order_.view(), starts_.view()};
  }

  /// Appends each particle that has a contact.
  void list_particles(exec::Buffer<LocalIndex>& particles);

 private:
  static constexpr Index kMostDrafted = Index{1} << 23;

  void sort();

  exec::Buffer<Contact> all_;
  exec::Buffer<LocalIndex> query_starts_, order_, starts_;
};

/// Sorts particles, and leaves each once.
void make_distinct(exec::Buffer<LocalIndex>& particles);

}  // namespace parallax::subgrid
