#pragma once

#include <omp.h>

#include <algorithm>
#include <optional>
#include <vector>

#include "base/timers.hpp"
#include "engine/exec/buffer.hpp"
#include "engine/exec/host/record_lanes.hpp"
#include "engine/exec/source_list.hpp"

namespace parallax::exec {

/// Members are vector lanes, and each list is summed straight after its walk, while in cache.
template <class Far, class Near>
class PairDriver {
 public:
  template <Kernel Task>
  PairStatistics run(Count count, const Task& task) {
    const Index groups = count.get();
    ++counters().launches;
    const Stopwatch wall;
    rooms_.resize(omp_get_max_threads());
    for (Room& room : rooms_) room.grow(kFirstSize, kFirstSize);
    const Index chunk = std::clamp<Index>(groups / (64 * std::ssize(rooms_)), 1, 64);
    std::int64_t interactions = 0;
    double walking = 0;
    double busy = 0;
#pragma omp parallel if (groups > 1) reduction(+ : interactions, walking, busy)
    {
      Room& room = rooms_[omp_get_thread_num()];
#pragma omp for schedule(dynamic, chunk) nowait
      for (Index group = 0; group < groups; ++group) {
        interactions += run_group(task, group, room, walking, busy);
      }
    }
    const double seconds = wall.seconds();
    const double walk_share = busy > 0 ? walking / busy : 0;
    return {Pending(interactions), seconds * walk_share, seconds * (1 - walk_share)};
  }

 private:
  static constexpr Index kFirstSize = 2048;
  static constexpr Index kPiece = 32;

  /// Reading the clock for every group would take a hundredth of the time.
  static constexpr Index kGroupsPerTiming = 8;

  using Lists = SourceLists<Far, Near>;

  struct Room {
    Buffer<Far> far, sifted_far;
    Buffer<Near> near, sifted_near;

    void grow(Index far_size, Index near_size) {
      if (!fits(far_size, far.size())) far.reset(room_for(far_size));
      if (!fits(near_size, near.size())) near.reset(room_for(near_size));
      sifted_far.reset(far.size() + near.size());
      sifted_near.reset(near.size());
    }
  };

  template <class Task>
  static Index run_group(const Task task, Index group, Room& room, double& walking, double& busy) {
    std::optional<Stopwatch> timing;
    if (group % kGroupsPerTiming == 0) timing.emplace();
    Lists lists{{room.far.view()}, {room.near.view()}};
    const typename Task::Anchor anchor = task.anchor(Solo{}, group);
    task.walk(anchor, lists);
    const auto [far, near] = lists;
    if (!fits(far.size, room.far.size()) || !fits(near.size, room.near.size())) {
#pragma omp critical
      room.grow(far.size, near.size);
      return run_group(task, group, room, walking, busy);
    }
    if (timing) walking += timing->seconds();
    const int members = task.members(group);
    for (int first = 0; first < members; first += kVectorWidth) {
      sum_members<Task::template Target, Task::template Sum>(task, group, first, anchor,
                                                             {far, near}, room);
    }
    if (timing) busy += timing->seconds();
    return Index{members} * (far.size + near.size);
  }

  template <template <class> class Target, template <class> class Sum, class Task>
  static void sum_members(const Task& task, Index group, int first, typename Task::Anchor anchor,
                          Lists lists, Room& room) {
    const int members = task.members(group);
    const int count = std::min(kVectorWidth, members - first);
    const LocalIndex sources = lists.far.size + lists.near.size;
    RecordLanes<Target> lanes;
    for (int lane = 0; lane < kVectorWidth; ++lane)
      lanes.set(lane, task.target(group, first + std::min(lane, count - 1), anchor));
    const Target<WideFloats> targets = lanes.all();
    Sum<WideFloats> far_sums{}, near_sums{};
    if (exact()) {
      sum_list<ExactMath>(task.pair, targets, lists.far, far_sums);
      sum_list<ExactMath>(task.pair, targets, lists.near, near_sums);
    } else {
      if constexpr (requires { task.sift(targets, anchor, lists, lists); }) {
        const Lists empty{{room.sifted_far.view()}, {room.sifted_near.view()}};
        if (count < members) lists = task.sift(targets, anchor, lists, empty);
      }
      sum_list<FastMath>(task.pair, targets, lists.far, far_sums);
      sum_list<FastMath>(task.pair, targets, lists.near, near_sums);
    }
    const auto of_far = RecordLanes<Sum>::of(far_sums), of_near = RecordLanes<Sum>::of(near_sums);
    for (int lane = 0; lane < count; ++lane)
      task.store(group, first + lane, of_far.get(lane), of_near.get(lane), sources);
  }

  // Not inlined, and working on copies, so that the targets and sums stay in registers. In one
  // loop, a pair's chain of operations would be too long for the CPU to overlap enough of them.
  template <class Math, class Pair, class Targets, class Source, class Sums>
  [[gnu::noinline]] static void sum_list(const Pair pair, const Targets targets,
                                         SourceList<Source> list, Sums& sums) {
    Sums running = sums;
    decltype(pair.gap(Math{}, targets, list[0])) gaps[kPiece];
    for (Index first = 0; first < list.size; first += kPiece) {
      const Index count = std::min(kPiece, list.size - first);
      for (Index j = 0; j < count; ++j) gaps[j] = pair.gap(Math{}, targets, list[first + j]);
      for (Index j = 0; j < count; ++j) pair(Math{}, targets, list[first + j], gaps[j], running);
    }
    sums = running;
  }

  std::vector<Room> rooms_;
};

}  // namespace parallax::exec
