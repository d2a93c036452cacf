#pragma once

#include "engine/exec/atomic.hpp"
#include "engine/exec/pending.hpp"
#include "engine/exec/warp/groups.hpp"
#include "engine/exec/warp/source_queue.hpp"

namespace parallax::exec {

/// A block serves a group. Its first warp walks, and whenever a queue is nearly full, all `kCrew`
/// warps sum a share of it, with a lane for each member. So no list reaches global memory, and none
/// can overflow.
template <class Far, class Near, class Task, class Math, int kCrew>
struct WalkAndSum {
  static constexpr const char* kName = Task::kName;
  static constexpr int kThreads = kCrew * kWarpSize;
  Task task;
  View<std::int64_t> interactions;

  using Sum = typename Task::template Sum<float>;
  static constexpr int kFarRoom = kWarpSize + 2 * kThreads, kNearRoom = kWarpSize + kThreads;
  using FarQueue = SourceQueue<Far, kFarRoom>;
  using NearQueue = SourceQueue<Near, kNearRoom>;

  /// What the walk hands over. A negative size ends the group.
  struct Batch {
    int size;
    bool near;
  };

  /// The targets and sums rest here, which leaves the walk their registers.
  struct Room {
    typename FarQueue::Slot far[kFarRoom];
    typename NearQueue::Slot near[kNearRoom];
    typename Task::template Target<float> targets[kWarpSize];
    Sum far_sums[kThreads], near_sums[kThreads];
    Batch batch;
    typename Task::Room walk;
  };

  PARALLAX_KERNEL static void sync() {
    if constexpr (kCrew == 1) {
      warp::sync();
    } else {
      warp::sync_warps();
    }
  }

  /// One thread's part in the sums.
  struct Summer {
    const Task& task;
    Room& shared;
    int thread;
    int shares;  ///< The lanes of a member, which take turns with the sources.
    bool is_member;

    template <int kCount, class Slot, class Target>
    PARALLAX_KERNEL void add_pairs(const Slot* slots, const Target& target, Sum& sum) const {
      const Slot slot = slots[0];
      task.pair(Math{}, target, slot.source, task.pair.gap(Math{}, target, slot.source), sum);
      if constexpr (kCount > 1) add_pairs<kCount - 1>(slots + 1, target, sum);
    }

    /// Unrolled by hand, since the compilers would test for the end after every source.
    template <int kUnroll, class Slot>
    PARALLAX_KERNEL void add_share(const Slot* slots, unsigned size, Sum& stored) const {
      PARALLAX_PHASE("pairs");
      if (is_member) {
        const auto target = shared.targets[warp::lane()];
        Sum sum = stored;
        const unsigned part = kCrew == 1 ? 0 : thread / kWarpSize;
        const unsigned end = size * (part + 1) / kCrew;
        unsigned j = size * part / kCrew;
        for (; shares == 1 && j + kUnroll <= end; j += kUnroll)
          add_pairs<kUnroll>(slots + j, target, sum);
        for (j += warp::lane() & (shares - 1); j < end; j += shares)
          add_pairs<1>(slots + j, target, sum);
        stored = sum;
      }
      sync();
      PARALLAX_PHASE("walk");
    }

    PARALLAX_KERNEL void add(Batch batch) const {
      if (batch.near) {
        add_share<2>(shared.near, batch.size, shared.near_sums[thread]);
      } else {
        add_share<4>(shared.far, batch.size, shared.far_sums[thread]);
      }
    }

    /// Of all the threads that have served this lane's member, for the first of them.
    [[nodiscard]] PARALLAX_KERNEL Sum total(const Sum* sums) const {
      struct Fields {
        float of[sizeof(Sum) / sizeof(float)];
      };
      constexpr int kFields = sizeof(Sum) / sizeof(float);
      auto fields = bit_cast<Fields>(sums[thread]);
      for (int part = 1; part < kCrew; ++part) {
        const auto other = bit_cast<Fields>(sums[part * kWarpSize + thread]);
        for (int k = 0; k < kFields; ++k) fields.of[k] += other.of[k];
      }
      for (int stride = 1; stride < shares; stride *= 2) {
        PARALLAX_UNROLL
        for (float& field : fields.of) field += warp::shuffle(field, warp::lane() ^ stride);
      }
      return bit_cast<Sum>(fields);
    }
  };

  struct Lists {
    using Team = Warp;
    const Summer& summer;
    typename Task::Room& room;
    FarQueue far;
    NearQueue near;
    LocalIndex sources = 0;

    PARALLAX_KERNEL void commit() {
      far.commit();
      near.commit();
      if (far.nearly_full()) empty(far, false);
      if (near.nearly_full()) empty(near, true);
    }

    PARALLAX_KERNEL void announce(Batch batch) const {
      if (kCrew > 1 && warp::lane() == 0) summer.shared.batch = batch;
      sync();
    }

    template <class Queue>
    PARALLAX_KERNEL void empty(Queue& queue, bool is_near) {
      announce({queue.size, is_near});
      summer.add({queue.size, is_near});
      sources += queue.size;
      queue.size = 0;
    }
  };

  PARALLAX_KERNEL void operator()(Index group, int thread, Room& room) const {
    PARALLAX_PHASE("walk");
    const int members = task.members(group);
    // A small group has lanes to spare. Exact mode cannot use them, as it fixes each sum's order.
    const int spare_bits = Math::kExact ? 0 : highest_bit(kWarpSize / members);
    const int member = warp::lane() >> spare_bits;
    const Summer summer{task, room, thread, 1 << spare_bits, member < members};
    room.far_sums[thread] = room.near_sums[thread] = {};
    if (kCrew > 1 && thread >= kWarpSize) {
      for (sync(); room.batch.size >= 0; sync()) summer.add(room.batch);
      return sync();
    }

    const auto anchor = task.anchor(Warp{}, group);
    if (summer.is_member) room.targets[thread] = task.target(group, member, anchor);
    Lists lists{summer, room.walk, {room.far}, {room.near}};
    task.walk(anchor, lists);
    lists.empty(lists.far, false);
    if (lists.near.size > 0) lists.empty(lists.near, true);
    lists.announce({-1, false});
    const Sum far = summer.total(room.far_sums), near = summer.total(room.near_sums);
    sync();
    if (summer.is_member && thread == member << spare_bits)
      task.store(group, member, far, near, lists.sources);
    if (thread == 0) atomic::add(interactions[0], std::int64_t{members} * lists.sources);
  }
};

template <class Far, class Near>
class PairDriver {
 public:
  template <Kernel Task>
  PairStatistics run(Count groups, const Task& task) {
    if (groups.most == 0) return {};
    // Several warps shorten the longest group, but idle during the walk. That pays up to about ten
    // times the groups that a device holds at once.
    constexpr Index kFewGroups = 1 << 15;
    const bool few = groups.most <= kFewGroups * (groups.on_device.size() > 0 ? kGroupSize : 1);
    return {Pending<std::int64_t>::from([&](View<std::int64_t> interactions) {
      if (exact()) {
        launch_crews(groups, WalkAndSum<Far, Near, Task, ExactMath, 1>{task, interactions});
      } else if (few) {
        launch_crews(groups,
                     WalkAndSum<Far, Near, Task, FastMath, Task::kCrew>{task, interactions});
      } else {
        launch_crews(groups, WalkAndSum<Far, Near, Task, FastMath, 1>{task, interactions});
      }
    })};
  }
};

}  // namespace parallax::exec
