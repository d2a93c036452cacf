#pragma once

#include <omp.h>

#include <algorithm>
#include <array>
#include <vector>

#include "base/timers.hpp"
#include "engine/exec/buffer.hpp"
#include "engine/exec/host/record_lanes.hpp"
#include "engine/exec/neighbours.hpp"

namespace parallax::exec {

/// Members are vector lanes, eight or sixteen at a time. They first cull the group's list to the
/// sources that any of them reaches, and then meet each of those.
class NeighbourDriver : public WithoutLists {
 public:
  template <Kernel Task>
  PairStatistics run(const Task& task) {
    const Index groups = task.search.groups.size();
    ++counters().launches;
    const Stopwatch wall;
    rooms_.resize(omp_get_max_threads());
    for (Room& room : rooms_) room.grow(kFirstSize);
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
    return {Pending(interactions), seconds * walk_share, seconds * (1 - walk_share)};
  }

  template <Kernel Task, class Search>
  PairStatistics run_ahead(const Task& task, const Search& /*wider*/) {
    return run(task);
  }

 private:
  static constexpr Index kFirstSize = 4096;
  static constexpr Index kPiece = 64;

  struct Room {
    Buffer<Candidate> listed;
    Buffer<LocalIndex> kept;  ///< Places in that list.

    void grow(Index size) {
      if (fits(size, listed.size())) return;
      listed.reset(room_for(size));
      kept.reset(room_for(size));
    }
  };

  struct Members {
    Vec3<WideInts> at;
    WideFloats radius2;

    [[nodiscard]] PARALLAX_KERNEL Vec3<WideFloats> from(const Vec3i& source) const {
      return {convert<WideFloats>(at.x - source.x), convert<WideFloats>(at.y - source.y),
              convert<WideFloats>(at.z - source.z)};
    }
  };

  template <class Task>
  static Index run_group(const Task task, Index group, Room& room, double& walking) {
    const Stopwatch walk_time;
    CandidateList listed{{room.listed.view()}};
    task.search.template walk<Task::kMutual>(group, listed);
    const SourceList<Candidate> list = listed.candidates;
    walking += walk_time.seconds();
    if (!fits(list.size, room.listed.size())) {
#pragma omp critical
      room.grow(list.size);
      return run_group(task, group, room, walking);
    }
    const int members = task.search.members(group);
    for (int first = 0; first < members; first += kVectorWidth) {
      sum_members<Task::template Target, Task::template Sum>(
          task, group, first, std::min(kVectorWidth, members - first), list, room.kept.view());
    }
    return Index{members} * list.size;
  }

  template <template <class> class Target, template <class> class Sum, class Task>
  static void sum_members(const Task& task, Index group, int first, int count,
                          SourceList<Candidate> list, View<LocalIndex> kept) {
    Members members{};
    RecordLanes<Target> targets;
    LocalIndex indices[kVectorWidth];
    for (int lane = 0; lane < kVectorWidth; ++lane) {
      const auto [at, index] = task.search.member(group, first + std::min(lane, count - 1));
      indices[lane] = index;
      members.at.x[lane] = at.x;
      members.at.y[lane] = at.y;
      members.at.z[lane] = at.z;
      members.radius2[lane] = task.search.radius(index) * task.search.radius(index);
      targets.set(lane, task.target(index));
    }
    kept = kept.part(0, cull(task, members, list, kept));
    const auto sums = RecordLanes<Sum>::of(
        exact() ? sum_pairs<ExactMath>(task, members, targets.all(), list, kept)
                : sum_pairs<FastMath>(task, members, targets.all(), list, kept));
    for (int lane = 0; lane < count; ++lane) task.store(indices[lane], sums.get(lane));
  }

  template <bool kMutual, class Search>
  PARALLAX_KERNEL static WideInts reaches(const Search& search, const Members& members,
                                          const Candidate& source) {
    WideFloats limit = members.radius2;
    if constexpr (kMutual) {
      const WideFloats radius = broadcast<WideFloats>(search.radius(source.index));
      limit = max(limit, radius * radius);
    }
    return norm2(members.from(source.at)) < limit;
  }

  /// A device's thread skips a pair beyond its radius, where rounding may leave the kernel a trace.
  template <class Sums>
  PARALLAX_KERNEL static Sums where(WideInts chosen, const Sums& after, const Sums& before) {
    using Lanes = std::array<WideFloats, sizeof(Sums) / sizeof(WideFloats)>;
    auto lanes = bit_cast<Lanes>(after);
#pragma GCC unroll 32
    for (std::size_t field = 0; field < lanes.size(); ++field)
      lanes[field] = chosen ? lanes[field] : bit_cast<Lanes>(before)[field];
    return bit_cast<Sums>(lanes);
  }

  PARALLAX_KERNEL static bool any(WideInts comparison) {
#if defined(PARALLAX_HAS_AVX512)
    return _mm512_movepi32_mask(bit_cast<__m512i>(comparison)) != 0;
#else
    return bits(comparison) != 0;
#endif
  }

  // Without a branch, which no predictor would get right.
  template <class Task>
  [[gnu::noinline]] static Index cull(const Task& task, const Members members,
                                      SourceList<Candidate> list, View<LocalIndex> kept) {
    const auto search = task.search;
    Index count = 0;
    for (LocalIndex j = 0; j < list.size; ++j) {
      const bool near = any(reaches<Task::kMutual>(search, members, list[j]));
      kept[count] = j;
      count += near ? 1 : 0;
    }
    return count;
  }

  // Not inlined, so that the registers serve these loops alone. In one loop, the long wait for each
  // reciprocal root would stall the pair function.
  template <class Math, class Task, class Targets>
  [[gnu::noinline]] static auto sum_pairs(const Task& task, const Members members,
                                          const Targets targets, SourceList<Candidate> list,
                                          View<const LocalIndex> sources) {
    typename Task::template Sum<WideFloats> sums{};
    Separation<WideFloats> separations[kPiece];
    for (Index first = 0; first < sources.size(); first += kPiece) {
      const View<const LocalIndex> piece =
          sources.part(first, std::min(kPiece, sources.size() - first));
      for (Index j = 0; j < piece.size(); ++j)
        separations[j] = Separation<WideFloats>::of<Math>(members.from(list[piece[j]].at));
      for (Index j = 0; j < piece.size(); ++j) {
        const auto before = sums;
        task.pair(targets,
                  RecordLanes<Task::template Source>::in_all(task.source(list[piece[j]].index)),
                  separations[j], sums);
        if constexpr (Math::kExact)
          sums = where(reaches<Task::kMutual>(task.search, members, list[piece[j]]), sums, before);
      }
    }
    return bit_cast<decltype(sums)>(
        sums);  // A copy, or the sums would live in the caller's memory.
  }

  std::vector<Room> rooms_;
};

}  // namespace parallax::exec
