#pragma once

#include "engine/exec/atomic.hpp"
#include "engine/exec/pending.hpp"
#include "engine/exec/warp/groups.hpp"
#include "engine/exec/warp/source_queue.hpp"

namespace parallax::exec {

/// A warp walks for its group, and each lane sums for one member whenever a queue is nearly full.
/// So no list reaches global memory, and none can overflow.
template <class Far, class Near>
class PairDriver {
 public:
  template <Kernel Task>
  PairStatistics run(Count groups, const Task& task) {
    if (groups.most == 0) return {};
    return {Pending<std::int64_t>::from([&](View<std::int64_t> interactions) {
      if (exact()) {
        launch_groups(groups, WalkAndSum<Task, ExactMath>{task, interactions});
      } else {
        launch_groups(groups, WalkAndSum<Task, FastMath>{task, interactions});
      }
    })};
  }

  // The rest is public for nvcc, which launches no kernel of a private type.
  static constexpr int kFarRoom = 96, kNearRoom = 64;

  template <class Task, class Math>
  struct Lists {
    using Team = Warp;
    using Sum = typename Task::template Sum<float>;

    const Task& task;
    typename Task::Room& room;
    SourceQueue<Far, kFarRoom> far;
    SourceQueue<Near, kNearRoom> near;
    bool is_member;
    typename Task::template Target<float> target{};
    Sum far_sum{}, near_sum{};
    LocalIndex sources = 0;

    PARALLAX_KERNEL void commit() {
      far.commit();
      near.commit();
      if (far.nearly_full()) meet(far, far_sum);
      if (near.nearly_full()) meet(near, near_sum);
    }

    template <class Queue>
    PARALLAX_KERNEL void meet(Queue& queue, Sum& sum) {
      warp::sync();
      PARALLAX_PHASE("pairs");
      if (is_member) {
        PARALLAX_UNROLL_BY_FOUR
        for (int j = 0; j < queue.size; ++j) {
          const auto source = queue.room[j];
          task.pair(Math{}, target, source, task.pair.gap(Math{}, target, source), sum);
        }
      }
      warp::sync();
      PARALLAX_PHASE("walk");
      sources += queue.size;
      queue.size = 0;
    }
  };

  template <class Task, class Math>
  struct WalkAndSum {
    static constexpr const char* kName = Task::kName;
    Task task;
    View<std::int64_t> interactions;

    struct Room {
      Far far[kFarRoom];
      Near near[kNearRoom];
      typename Task::Room walk;
    };

    PARALLAX_KERNEL void operator()(Index group, Room& room) const {
      PARALLAX_PHASE("walk");
      const int members = task.members(group);
      Lists<Task, Math> lists{task, room.walk, {room.far}, {room.near}, warp::lane() < members};
      const auto anchor = task.anchor(Warp{}, group);
      if (lists.is_member) lists.target = task.target(group, warp::lane(), anchor);
      task.walk(anchor, lists);
      lists.meet(lists.far, lists.far_sum);
      lists.meet(lists.near, lists.near_sum);
      if (lists.is_member)
        task.store(group, warp::lane(), lists.far_sum, lists.near_sum, lists.sources);
      if (warp::lane() == 0) atomic::add(interactions[0], std::int64_t{members} * lists.sources);
    }
  };
};

}  // namespace parallax::exec
