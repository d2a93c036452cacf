#pragma once

#include <limits>

#include "engine/core/errors.hpp"
#include "engine/exec/buffer.hpp"
#include "engine/exec/warp/neighbour_lists.hpp"

namespace parallax::exec {

/// A thread follows the list of one target, so it meets none but that target's neighbours.
template <class Task, class Math>
struct SumNeighbours {
  static constexpr const char* kName = Task::kName;
  static constexpr int kRegisters = kMostRegisters;
  Task task;
  NeighbourLists lists;
  View<const ListTotals> totals;  ///< Of lists that may have lacked room; empty for kept ones.

  PARALLAX_KERNEL void operator()(Index j) const {
    if (totals.size() > 0 && totals[0].chunks > lists.room()) return;
    const Candidate own = task.search.target(j);
    const float radius = task.search.radius(own.index);
    const auto target = task.target(own.index);
    typename Task::template Sum<float> sum{};
    NeighbourCursor cursor = NeighbourCursor::of(lists.heads[j]);
    PARALLAX_PHASE("pairs");
    while (cursor.has_next(lists, task.search, own.at)) {
      const LocalIndex source = cursor.take(lists);
      const Vec3f apart = (cursor.at - task.search.place(source)).template as<float>();
      // Kept lists are mutual.
      if (!Task::kMutual && totals.size() == 0 && !(norm2(apart) < radius * radius)) continue;
      task.pair(target, task.source(source), Separation<float>::of<Math>(apart), sum);
    }
    PARALLAX_PHASE("store");
    task.store(own.index, sum);
  }
};

/// A warp lists the neighbours of its group, and the lists then serve any number of sums.
class NeighbourDriver {
 public:
  template <Kernel Task>
  PairStatistics run(const Task& task) {
    if (task.search.targets() == 0) return {};
    const View<const ListTotals> unchecked =
        kept_ ? View<const ListTotals>() : list<Task::kMutual>(task.search);
    if (exact()) {
      launch(task.search.targets(), SumNeighbours<Task, ExactMath>{task, lists(), unchecked});
    } else {
      launch(task.search.targets(), SumNeighbours<Task, FastMath>{task, lists(), unchecked});
    }
    return {totals_.leading<std::int64_t>()};
  }

  bool had_room() {
    const Index needed = totals_.get().chunks;
    if (needed <= lists().room()) return true;
    const Index entries = (needed + needed / 8) * kWarpSize;
    if (entries > std::numeric_limits<std::uint32_t>::max())
      throw RunError("the neighbour lists need {} entries on one rank: use more ranks", entries);
    candidates_.reset(entries);
    entries_.reset(entries);
    return false;
  }

  template <class Search>
  void keep(const Search& search) {
    kept_ = true;
    if (search.targets() == 0) return;
    do {
      list<true>(search);
    } while (!had_room());
  }

  void forget() { kept_ = false; }

 private:
  NeighbourLists lists() { return {candidates_.view(), entries_.view(), heads_.view()}; }

  /// Returns where the next launch finds their totals.
  template <bool kMutual, class Search>
  View<const ListTotals> list(const Search& search) {
    heads_.reset(search.targets());
    View<ListTotals> on_device;
    totals_ = Pending<ListTotals>::from([&](View<ListTotals> totals) {
      launch_groups(search.groups.count(),
                    ListNeighbours<Search, kMutual>{search, lists(), totals});
      on_device = totals;
    });
    return on_device;
  }

  Buffer<LocalIndex> candidates_;
  Buffer<NeighbourEntry> entries_;
  Buffer<NeighbourHead> heads_;
  Pending<ListTotals> totals_;
  bool kept_ = false;
};

}  // namespace parallax::exec
