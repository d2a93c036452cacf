#pragma once

#include <algorithm>

#include "engine/core/timers.hpp"
#include "engine/exec/reduce.hpp"
#include "engine/exec/source_list.hpp"

namespace parallax::exec {

/// One kernel walks a batch of groups, a thread each. A second sums their lists, a warp each, whose
/// threads read the same source at the same time.
template <class Far, class Near>
class PairDriver {
 public:
  template <Kernel Task>
  PairStatistics run(Index groups, const Task& task) {
    PairStatistics statistics;
    Lengths longest;
    for (Index first = 0; first < groups;) {
      const Stopwatch stopwatch;
      const Index group_bytes = far_room_ * sizeof(Far) + near_room_ * sizeof(Near);
      // The room that the mesh and the sort have left costs nothing; a part stays for reductions.
      const Scratch<std::byte> room(
          std::max({kLeastBatchBytes, Lease::spare() / 8 * 7, group_bytes}));
      const Index count = std::min(room.view().size() / group_bytes, groups - first);
      const Index far_bytes = count * far_room_ * Index{sizeof(Far)};
      const Scratch<Walked<Task>> walked(count);
      const Batch<Task> batch{
          task,
          first,
          room.view().part(0, far_bytes).template as<Far>(),
          room.view().part(far_bytes, count * group_bytes - far_bytes).template as<Near>(),
          far_room_,
          near_room_,
          walked.view()};
      launch(count, Walk<Task>{batch});
      const Lengths lengths = reduce(count, Measure<Task>{walked.view()});
      const double walk_seconds = stopwatch.seconds();
      statistics.walk_seconds += walk_seconds;
      if (!fits(lengths.far, far_room_) || !fits(lengths.near, near_room_)) {
        far_room_ = std::max(far_room_, room_for(lengths.far));
        near_room_ = std::max(near_room_, room_for(lengths.near));
        continue;
      }
      launch(count * kGroupSize, SumPairs<Task>{batch});
      statistics.pair_seconds += stopwatch.seconds() - walk_seconds;
      longest.merge(lengths);
      first += count;
    }
    // Lists change slowly, so this call's longest sizes the next.
    far_room_ = std::max(far_room_ - far_room_ / 16, room_for(longest.far));
    near_room_ = std::max(near_room_ - near_room_ / 16, room_for(longest.near));
    statistics.interactions = longest.interactions;
    return statistics;
  }

 private:
#if defined(PARALLAX_VIRTUAL_DEVICE)
  static constexpr Index kLeastBatchBytes = Index{4} << 20;
#else
  static constexpr Index kLeastBatchBytes = Index{256} << 20;  // Enough walks to fill a GPU.
#endif

  struct Lengths {
    LocalIndex far = 0;
    LocalIndex near = 0;
    std::int64_t interactions = 0;

    PARALLAX_KERNEL void merge(const Lengths& other) {
      far = max(far, other.far);
      near = max(near, other.near);
      interactions += other.interactions;
    }
  };

  template <class Task>
  struct Walked {
    typename Task::Anchor anchor;
    Lengths lengths;
  };

  template <class Task>
  struct Batch {
    Task task;
    Index first_group;
    View<Far> far;
    View<Near> near;
    Index far_room;
    Index near_room;
    View<Walked<Task>> walked;
  };

  template <class Task>
  struct Walk {
    static constexpr const char* kName = "walk";
    Batch<Task> batch;

    PARALLAX_KERNEL void operator()(Index slot) const {
      const Index group = batch.first_group + slot;
      SourceList<Far> far{batch.far.part(slot * batch.far_room, batch.far_room)};
      SourceList<Near> near{batch.near.part(slot * batch.near_room, batch.near_room)};
      const typename Task::Anchor anchor = batch.task.walk(group, far, near);
      const Index interactions = Index{batch.task.members(group)} * (far.size + near.size);
      batch.walked[slot] = {anchor, {far.size, near.size, interactions}};
    }
  };

  template <class Task>
  struct Measure {
    static constexpr const char* kName = "measure lists";
    View<const Walked<Task>> walked;
    PARALLAX_KERNEL Lengths operator()(Index slot) const { return walked[slot].lengths; }
  };

  template <class Task>
  struct SumPairs {
    static constexpr const char* kName = Task::kName;
    Batch<Task> batch;

    PARALLAX_KERNEL void operator()(Index item) const {
      const Index slot = item / kGroupSize;
      const Index group = batch.first_group + slot;
      const int member = static_cast<int>(item % kGroupSize);
      if (member >= batch.task.members(group)) return;
      const Walked<Task> walked = batch.walked[slot];
      const typename Task::Target target = batch.task.target(group, member, walked.anchor);
      typename Task::Sum sum{};
      for (LocalIndex j = 0; j < walked.lengths.far; ++j) {
        batch.task.pair(target, batch.far[slot * batch.far_room + j], sum);
      }
      for (LocalIndex j = 0; j < walked.lengths.near; ++j) {
        batch.task.pair(target, batch.near[slot * batch.near_room + j], sum);
      }
      batch.task.store(group, member, sum);
    }
  };

  Index far_room_ = 512;
  Index near_room_ = 128;
};

}  // namespace parallax::exec
