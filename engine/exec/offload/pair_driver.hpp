#pragma once

#include <algorithm>

#include "base/timers.hpp"
#include "engine/exec/reduce.hpp"
#include "engine/exec/scan.hpp"
#include "engine/exec/source_list.hpp"

namespace parallax::exec {

/// One kernel walks a batch of groups, a thread each. A second sums their lists, a warp each, whose
/// threads read the same source at the same time.
///
/// A few lists are far longer than the rest, and room for them in every slot would leave few walks
/// in a batch. So most groups get a modest room, and those that outgrow it go again with more.
template <class Far, class Near>
class PairDriver {
 public:
  template <Kernel Task>
  PairStatistics run(Count count, const Task& task) {
    const Index groups = count.get();
    PairStatistics statistics;
    const Scratch<Walked<Task>> walked(groups);
    Pass<Task> pass{task, {}, far_room_, near_room_, walked.view()};
    run_pass(pass, groups, statistics);

    const Totals totals = reduce(groups, Measure<Task>{walked.view()});
    statistics.interactions = Pending(totals.interactions);
    if (!pass.holds(totals.longest)) {
      select(groups, PickOutgrown<Task>{pass}, outgrown_);
      pass = {task, outgrown_.view(), room_for(totals.longest.far), room_for(totals.longest.near),
              walked.view()};
      run_pass(pass, outgrown_.size(), statistics);
    }
    // Lists change slowly, so this call's mean sizes the next. The results do not depend on the
    // room.
    const Index counted = std::max<Index>(groups, 1);
    far_room_ = std::max(kLeastFarRoom, room_for(2 * totals.far / counted));
    near_room_ = std::max(kLeastNearRoom, room_for(2 * totals.near / counted));
    return statistics;
  }

 private:
#if defined(PARALLAX_VIRTUAL_DEVICE)
  static constexpr Index kLeastBatchBytes = Index{4} << 20;
#else
  static constexpr Index kLeastBatchBytes = Index{512} << 20;  // Some 16,000 walks.
#endif
  static constexpr Index kLeastFarRoom = 1024;
  static constexpr Index kLeastNearRoom = 256;

  struct Lengths {
    LocalIndex far, near;
  };

  template <class Task>
  struct Walked {
    typename Task::Anchor anchor;
    Lengths lengths;
    int members;
  };

  /// Over the groups in `chosen`, or all if it is empty.
  template <class Task>
  struct Pass {
    Task task;
    View<const LocalIndex> chosen;
    Index far_room;
    Index near_room;
    View<Walked<Task>> walked;

    [[nodiscard]] PARALLAX_KERNEL bool holds(Lengths lengths) const {
      return fits(lengths.far, far_room) && fits(lengths.near, near_room);
    }
  };

  template <class Task>
  struct Batch {
    Pass<Task> pass;
    Index first;
    View<Far> far;
    View<Near> near;

    [[nodiscard]] PARALLAX_KERNEL Index group(Index slot) const {
      return pass.chosen.size() == 0 ? first + slot : pass.chosen[first + slot];
    }
  };

  template <class Task>
  static void run_pass(const Pass<Task>& pass, Index groups, PairStatistics& statistics) {
    const Index far_bytes = pass.far_room * Index{sizeof(Far)};
    const Index near_bytes = pass.near_room * Index{sizeof(Near)};
    // The room that the mesh and the sort have left costs nothing.
    const Scratch<std::byte> room(
        std::max({kLeastBatchBytes, Lease::spare() / 8 * 7, far_bytes + near_bytes}));
    const Index slots = room.view().size() / (far_bytes + near_bytes);
    for (Index first = 0; first < groups; first += slots) {
      const Batch<Task> batch{
          pass, first, room.view().part(0, slots * far_bytes).template as<Far>(),
          room.view().part(slots * far_bytes, slots * near_bytes).template as<Near>()};
      const Index count = std::min(slots, groups - first);
      const Stopwatch stopwatch;
      launch(count, Walk<Task>{batch});
      const double walk_seconds = stopwatch.seconds();
      if (exact()) {
        launch(count * kGroupSize, SumPairs<Task, ExactMath>{batch});
      } else {
        launch(count * kGroupSize, SumPairs<Task, FastMath>{batch});
      }
      statistics.walk_seconds += walk_seconds;
      statistics.pair_seconds += stopwatch.seconds() - walk_seconds;
    }
  }

  template <class Task>
  struct Walk {
    static constexpr const char* kName = "walk";
    Batch<Task> batch;

    PARALLAX_KERNEL void operator()(Index slot) const {
      const Pass<Task>& pass = batch.pass;
      const Index group = batch.group(slot);
      SourceLists<Far, Near> lists{{batch.far.part(slot * pass.far_room, pass.far_room)},
                                   {batch.near.part(slot * pass.near_room, pass.near_room)}};
      const typename Task::Anchor anchor = pass.task.anchor(Solo{}, group);
      pass.task.walk(anchor, lists);
      pass.walked[group] = {anchor, {lists.far.size, lists.near.size}, pass.task.members(group)};
    }
  };

  template <class Task, class Math>
  struct SumPairs {
    static constexpr const char* kName = Task::kName;
    Batch<Task> batch;

    PARALLAX_KERNEL void operator()(Index item) const {
      const Pass<Task>& pass = batch.pass;
      const Index slot = item / kGroupSize;
      const Index group = batch.group(slot);
      const int member = static_cast<int>(item % kGroupSize);
      const Walked<Task> walked = pass.walked[group];
      if (member >= walked.members || !pass.holds(walked.lengths)) return;
      const auto target = pass.task.target(group, member, walked.anchor);
      typename Task::template Sum<float> far{}, near{};
      for (LocalIndex j = 0; j < walked.lengths.far; ++j) {
        add_pair(target, batch.far[slot * pass.far_room + j], far);
      }
      for (LocalIndex j = 0; j < walked.lengths.near; ++j) {
        add_pair(target, batch.near[slot * pass.near_room + j], near);
      }
      pass.task.store(group, member, far, near, walked.lengths.far + walked.lengths.near);
    }

    template <class Target, class Source, class Sum>
    PARALLAX_KERNEL void add_pair(const Target& target, const Source source, Sum& sum) const {
      const Task& task = batch.pass.task;
      if constexpr (requires { task.pair.gap(Math{}, target, source); }) {
        task.pair(Math{}, target, source, task.pair.gap(Math{}, target, source), sum);
      } else {
        task.pair(Math{}, target, source, sum);
      }
    }
  };

  struct Totals {
    Lengths longest{};
    Index far = 0;
    Index near = 0;
    Index interactions = 0;

    PARALLAX_KERNEL void merge(const Totals& other) {
      longest = {max(longest.far, other.longest.far), max(longest.near, other.longest.near)};
      far += other.far;
      near += other.near;
      interactions += other.interactions;
    }
  };

  template <class Task>
  struct Measure {
    static constexpr const char* kName = "measure lists";
    View<const Walked<Task>> walked;

    PARALLAX_KERNEL Totals operator()(Index group) const {
      const Lengths lengths = walked[group].lengths;
      return {lengths, lengths.far, lengths.near,
              Index{walked[group].members} * (lengths.far + lengths.near)};
    }
  };

  template <class Task>
  struct PickOutgrown {
    static constexpr const char* kName = "pick outgrown lists";
    Pass<Task> pass;

    PARALLAX_KERNEL LocalIndex operator()(Index group) const {
      return pass.holds(pass.walked[group].lengths) ? kNotChosen : static_cast<LocalIndex>(group);
    }
  };

  Index far_room_ = kLeastFarRoom;
  Index near_room_ = kLeastNearRoom;
  Buffer<LocalIndex> outgrown_;
};

}  // namespace parallax::exec
