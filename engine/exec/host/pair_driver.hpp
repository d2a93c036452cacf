#pragma once

#include <omp.h>

#include <algorithm>
#include <array>
#include <vector>

#include "engine/core/timers.hpp"
#include "engine/exec/buffer.hpp"
#include "engine/exec/source_list.hpp"

namespace parallax::exec {

#if defined(__AVX512F__)
inline constexpr int kVectorWidth = 16;
#else
inline constexpr int kVectorWidth = 8;
#endif

/// `Width` records of floats, stored field by field so that each field loads as a vector.
template <class Record, int Width>
struct Columns {
  static constexpr int kFields = sizeof(Record) / sizeof(float);
  using Fields = std::array<float, kFields>;
  alignas(64) float columns[kFields][Width];

  [[nodiscard]] PARALLAX_KERNEL Record get(int lane) const {
    Fields fields;
    for (int field = 0; field < kFields; ++field) fields[field] = columns[field][lane];
    return bit_cast<Record>(fields);
  }
  PARALLAX_KERNEL void set(int lane, const Record& record) {
    const auto fields = bit_cast<Fields>(record);
    for (int field = 0; field < kFields; ++field) columns[field][lane] = fields[field];
  }
};

/// Members are vector lanes, and each list is summed straight after its walk, while in cache.
template <class Far, class Near>
class PairDriver {
 public:
  template <Kernel Task>
  PairStatistics run(Index groups, const Task& task) {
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
      const Stopwatch thread_time;
#pragma omp for schedule(dynamic, chunk) nowait
      for (Index group = 0; group < groups; ++group) {
        interactions += run_group(task, group, room, walking);
      }
      busy += thread_time.seconds();
    }
    const double seconds = wall.seconds();
    const double walk_share = busy > 0 ? walking / busy : 0;
    return {interactions, seconds * walk_share, seconds * (1 - walk_share)};
  }

 private:
  static constexpr Index kFirstSize = 2048;

  struct Room {
    Buffer<Far> far;
    Buffer<Near> near;

    void grow(Index far_size, Index near_size) {
      if (!fits(far_size, far.size())) far.reset(room_for(far_size));
      if (!fits(near_size, near.size())) near.reset(room_for(near_size));
    }
  };

  template <class Task>
  static Index run_group(const Task task, Index group, Room& room, double& walking) {
    const Stopwatch walk_time;
    SourceList<Far> far{room.far.view()};
    SourceList<Near> near{room.near.view()};
    const typename Task::Anchor anchor = task.walk(group, far, near);
    walking += walk_time.seconds();
    if (!fits(far.size, room.far.size()) || !fits(near.size, room.near.size())) {
#pragma omp critical
      room.grow(far.size, near.size);
      return run_group(task, group, room, walking);
    }
    const int members = task.members(group);
    int first = 0;
    for (; members - first > kVectorWidth; first += 2 * kVectorWidth) {
      sum_members<2 * kVectorWidth>(task, group, first, anchor, far, near);
    }
    if (first < members) sum_members<kVectorWidth>(task, group, first, anchor, far, near);
    return Index{members} * (far.size + near.size);
  }

  template <int Width, class Task>
  static void sum_members(const Task& task, Index group, int first, typename Task::Anchor anchor,
                          SourceList<Far> far, SourceList<Near> near) {
    const int count = std::min(Width, task.members(group) - first);
    Columns<typename Task::Target, Width> targets;
    Columns<typename Task::Sum, Width> sums{};
    for (int lane = 0; lane < Width; ++lane) {
      targets.set(lane, task.target(group, first + std::min(lane, count - 1), anchor));
    }
    if (exact()) {
      sum_list<ExactMath>(task.pair, targets, far, sums);
      sum_list<ExactMath>(task.pair, targets, near, sums);
    } else {
      sum_list<FastMath>(task.pair, targets, far, sums);
      sum_list<FastMath>(task.pair, targets, near, sums);
    }
    for (int lane = 0; lane < count; ++lane) task.store(group, first + lane, sums.get(lane));
  }

  // Not inlined, and working on copies, so that the targets and sums stay in registers.
  template <class Math, class Pair, class Target, class Source, class Sum, int Width>
  [[gnu::noinline]] static void sum_list(const Pair pair, const Columns<Target, Width>& targets,
                                         SourceList<Source> list, Columns<Sum, Width>& sums) {
    Columns<Sum, Width> running = sums;
    for (LocalIndex j = 0; j < list.size; ++j) {
      const Source source = list[j];
#pragma omp simd simdlen(Width)
      for (int lane = 0; lane < Width; ++lane) add_pair<Math>(pair, targets, source, running, lane);
    }
    sums = running;
  }

  template <class Math, class Pair, class Targets, class Source, class Sums>
  PARALLAX_KERNEL static void add_pair(const Pair& pair, const Targets& targets,
                                       const Source& source, Sums& sums, int lane) {
    auto sum = sums.get(lane);
    pair(Math{}, targets.get(lane), source, sum);
    sums.set(lane, sum);
  }

  std::vector<Room> rooms_;
};

}  // namespace parallax::exec
