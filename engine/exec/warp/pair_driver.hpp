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
        launch_groups(groups, WalkAndSum<Task, ExactMath>{task, false, interactions});
      } else {
        const bool halves = groups.most <= (groups.on_device.size() > 0 ? kFew * kGroupSize : kFew);
        launch_groups(groups, WalkAndSum<Task, FastMath>{task, halves, interactions},
                      halves ? 2 : 1);
      }
    })};
  }

  // The rest is public for nvcc, which launches no kernel of a private type.
  /// With no more groups, a launch is as long as its longest warp, so that two warps should share
  /// a group with a long list, although both must walk. It is about ten times what a device holds.
  static constexpr Index kFew = 1 << 15;
  static constexpr int kFarRoom = 96, kNearRoom = 64;

  using FarQueue = SourceQueue<Far, kFarRoom>;
  using NearQueue = SourceQueue<Near, kNearRoom>;

  template <class Task, class Math>
  struct Lists {
    using Team = Warp;
    using Sum = typename Task::template Sum<float>;

    const Task& task;
    typename Task::Room& room;
    FarQueue far;
    NearQueue near;
    int shares;  ///< The lanes of a member, which take turns with the sources.
    bool is_member;
    typename Task::template Target<float> target{};
    Sum far_sum{}, near_sum{};
    LocalIndex sources = 0;

    PARALLAX_KERNEL void commit() {
      far.commit();
      near.commit();
      if (far.nearly_full()) meet<4>(far, far_sum);
      if (near.nearly_full()) meet<2>(near, near_sum);
    }

    template <int kCount, int kStride, class Slot>
    PARALLAX_KERNEL void add_pairs(const Slot* slots, Sum& sum) const {
      const Slot slot = slots[0];
      task.pair(Math{}, target, slot.source, task.pair.gap(Math{}, target, slot.source), sum);
      if constexpr (kCount > 1) add_pairs<kCount - 1, kStride>(slots + kStride, sum);
    }

    template <int kUnroll, class Queue>
    PARALLAX_KERNEL void meet(Queue& queue, Sum& sum) {
      warp::sync();
      PARALLAX_PHASE("pairs");
      if (is_member) {
        // Unrolled by hand, since the compilers would test for the end after every source.
        int j = 0;
        if (shares == 1) {
          for (; j + kUnroll <= queue.size; j += kUnroll)
            add_pairs<kUnroll, 1>(queue.room + j, sum);
        } else if (shares == 2) {
          for (; j + 2 * kUnroll <= queue.size; j += 2 * kUnroll)
            add_pairs<kUnroll, 2>(queue.room + j + (warp::lane() & 1), sum);
        }
        for (j += warp::lane() & (shares - 1); j < queue.size; j += shares)
          add_pairs<1, 1>(queue.room + j, sum);
      }
      warp::sync();
      PARALLAX_PHASE("walk");
      sources += queue.size;
      queue.size = 0;
    }

    /// Gives the first lane of each member the sum of all its lanes.
    [[nodiscard]] PARALLAX_KERNEL Sum joined(const Sum& sum) const {
      struct Fields {
        float of[sizeof(Sum) / sizeof(float)];
      };
      auto fields = bit_cast<Fields>(sum);
      for (int stride = 1; stride < shares; stride *= 2) {
        PARALLAX_UNROLL
        for (float& field : fields.of) field += warp::shuffle(field, warp::lane() ^ stride);
      }
      return bit_cast<Sum>(fields);
    }
  };

  template <class Task, class Math>
  struct WalkAndSum {
    static constexpr const char* kName = Task::kName;
    Task task;
    bool halves;  ///< Whether each group has two items.
    View<std::int64_t> interactions;

    struct Room {
      typename FarQueue::Slot far[kFarRoom];
      typename NearQueue::Slot near[kNearRoom];
      typename Task::Room walk;
    };

    PARALLAX_KERNEL void operator()(Index item, Room& room) const {
      PARALLAX_PHASE("walk");
      const Index group = halves ? item >> 1 : item;
      const int first = halves ? static_cast<int>(item & 1) * kGroupSize / 2 : 0;
      int members = task.members(group);
      if (halves && members > kGroupSize / 2 && task.has_long_list(group)) {
        members = min(members - first, kGroupSize / 2);
      } else if (first > 0) {
        return;
      }
      // A small group has lanes to spare. Exact mode cannot use them, as it fixes each sum's order.
      const int spare_bits = Math::kExact ? 0 : highest_bit(kWarpSize / members);
      const int member = warp::lane() >> spare_bits;
      Lists<Task, Math> lists{task,        room.walk,       {room.far},
                              {room.near}, 1 << spare_bits, member < members};
      const auto anchor = task.anchor(Warp{}, group);
      if (lists.is_member) lists.target = task.target(group, first + member, anchor);
      task.walk(anchor, lists);
      lists.template meet<4>(lists.far, lists.far_sum);
      lists.template meet<2>(lists.near, lists.near_sum);
      const auto far = lists.joined(lists.far_sum), near = lists.joined(lists.near_sum);
      if (lists.is_member && warp::lane() == member << spare_bits)
        task.store(group, first + member, far, near, lists.sources);
      if (warp::lane() == 0) atomic::add(interactions[0], std::int64_t{members} * lists.sources);
    }
  };
};

}  // namespace parallax::exec
