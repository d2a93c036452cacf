#pragma once

#include "base/timers.hpp"
#include "engine/exec/host/neighbour_lists.hpp"
#include "engine/exec/host/neighbour_sums.hpp"

namespace parallax::exec {

/// Keeps a list for each batch of members, and sums over it in vector lanes.
class NeighbourDriver {
 public:
  static constexpr bool kKeepsLists = true;

  template <Kernel Task>
  PairStatistics run(const Task& task) {
    const Stopwatch listing;
    if (kept_) return sum(task, kept_heads_, kept_interactions_, 0);
    const std::int64_t interactions =
        lists_.make<Task::kMutual>(task.search, {}, ahead_, passing_heads_);
    return sum(task, passing_heads_, interactions, listing.seconds());
  }

  template <Kernel Task, class Search>
  PairStatistics run_ahead(const Task& task, const Search& wider) {
    const Stopwatch listing;
    keep(wider);
    kept_ = false;
    ahead_ = lists_.used();
    return sum(task, kept_heads_, kept_interactions_, listing.seconds());
  }

  static bool had_room() { return true; }

  template <class Search>
  void keep(const Search& search, View<const std::uint8_t> stale = {}) {
    if (stale.size() == 0) forget();
    const std::int64_t interactions = lists_.make<true>(search, stale, ahead_, kept_heads_);
    if (stale.size() == 0) kept_interactions_ = interactions;
    kept_ = true;
  }

  void keep_as_listed() { kept_ = true; }

  void forget() {
    kept_ = false;
    ahead_ = 0;
  }

 private:
  using Heads = Buffer<NeighbourLists::Head>;

  template <class Task>
  PairStatistics sum(const Task& task, const Heads& heads, std::int64_t interactions,
                     double listing_seconds) const {
    const Stopwatch summing;
    sum_over_groups(task.search.groups.size(), [&](Index group) {
      Members::for_each(task.search, group, [&](Index number, const Members& batch) {
        sum_batch<Task::template Target, Task::template Sum>(task, batch,
                                                             lists_.of(heads.view()[number]));
      });
      return 0;
    });
    return {Pending(interactions), listing_seconds, summing.seconds()};
  }

  template <template <class> class Target, template <class> class Sum, class Task>
  static void sum_batch(const Task& task, const Members& batch, View<const LocalIndex> list) {
    RecordLanes<Target> targets;
    for (int lane = 0; lane < kVectorWidth; ++lane)
      targets.set(lane, task.target(batch.index[lane]));
    RecordLanes<Sum> sums;
    // Each quartet's tiles round differently, which would part particles that coincide and are
    // alike.
    if (exact() || batch.has_twin(task.search)) {
      sums = RecordLanes<Sum>::of(sum_in_order(task, batch, targets.all(), list));
    } else {
      task.search.specialise(
          [&](auto assume) { sum_tiles(assume, task, batch, targets, list, sums); });
    }
    for (int lane = 0; lane < batch.size; ++lane) task.store(batch.index[lane], sums.get(lane));
  }

  NeighbourLists lists_;
  Heads kept_heads_, passing_heads_;
  std::int64_t kept_interactions_ = 0;
  Index ahead_ = 0;  ///< The words of the lists that were made ahead.
  bool kept_ = false;
};

}  // namespace parallax::exec
