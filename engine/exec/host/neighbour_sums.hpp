#pragma once

#include <array>

#include "engine/exec/host/list_part.hpp"

// The loops of a CPU over the list of one batch. They are not inlined, so that the registers serve
// them alone.
namespace parallax::exec {
namespace detail {

template <class Sums>
using SumFields = std::array<WideFloats, sizeof(Sums) / sizeof(WideFloats)>;

template <class Sums, class Join>
PARALLAX_KERNEL Sums by_field(const Sums& a, const Sums& b, const Join& join) {
  auto fields = bit_cast<SumFields<Sums>>(a);
#pragma GCC unroll 32
  for (std::size_t field = 0; field < fields.size(); ++field)
    fields[field] = join(fields[field], bit_cast<SumFields<Sums>>(b)[field]);
  return bit_cast<Sums>(fields);
}

template <class Task, class Sums>
PARALLAX_KERNEL Sums merged(Sums a, Sums b) {
  Sums both = by_field(a, b, [](WideFloats x, WideFloats y) { return x + y; });
  if constexpr (requires { Task::maximum(both); })
    Task::maximum(both) = max(Task::maximum(a), Task::maximum(b));
  return both;
}

/// Without this, a quarter of the time goes to waiting for long records.
template <class Task>
PARALLAX_KERNEL void prefetch_sources(const Task& task, const LocalIndex* sources) {
  constexpr int kLine = 64, kBytes = sizeof(task.source(0));
  if constexpr (kBytes > kLine / 2) {
    for (int k = 0; k < Tile::kSources; ++k) {
      const auto* record = reinterpret_cast<const char*>(task.samples.window(sources[k]));
      for (int byte = 0; byte < kBytes; byte += kLine) __builtin_prefetch(record + byte);
      if (kBytes % (kLine / 2) != 0) __builtin_prefetch(record + kBytes - 1);
    }
  }
}

/// The tiles whose separations are found ahead. In one loop, the long wait for each reciprocal root
/// would stall the pair function.
inline constexpr int kTilesAhead = 32;

/// `sources` is padded to whole tiles, with any valid index.
template <class Task, class Targets, class Sums>
PARALLAX_KERNEL void add_tiles(const Task& task, const Vec3<WideInts>& at, const Targets& targets,
                               const LocalIndex* sources, int count, Sums& sums) {
  const int tiles = (count + Tile::kSources - 1) / Tile::kSources;
  Separation<WideFloats> separations[kTilesAhead];
  for (int tile = 0; tile < tiles; ++tile) {
    prefetch_sources(task, sources + tile * Tile::kSources);
    const auto [x, y, z, unused] = Tile::of_sources<std::array<WideInts, 4>>(
        [&](int k) { return task.search.points[sources[tile * Tile::kSources + k]]; });
    separations[tile] = Separation<WideFloats>::of<FastMath>({convert<WideFloats>(at.x - x),
                                                              convert<WideFloats>(at.y - y),
                                                              convert<WideFloats>(at.z - z)});
  }
  // The lanes of the padding get a distance at which the pair function adds nothing.
  constexpr float kBeyondAnyRadius = 0x1p33F;
  WideFloats& last = separations[tiles - 1].distance;
  last = Tile::sources() < count - (tiles - 1) * Tile::kSources
             ? last
             : broadcast<WideFloats>(kBeyondAnyRadius);
  for (int tile = 0; tile < tiles; ++tile) {
    task.pair(targets, Tile::of_sources<typename Task::template Source<WideFloats>>([&](int k) {
                return task.source(sources[tile * Tile::kSources + k]);
              }),
              separations[tile], sums);
  }
}

}  // namespace detail

/// Each quartet of members meets only the sources that it needs, several at a time. If all met all,
/// under a third of the lanes would have a pair.
template <class Assume, class Task, template <class> class Target, template <class> class Sum>
[[gnu::noinline]] void sum_tiles(Assume assume, Task task, const Members& batch,
                                 const RecordLanes<Target>& all, View<const LocalIndex> list,
                                 RecordLanes<Sum>& results) {
  constexpr int kAhead = detail::kTilesAhead * Tile::kSources;
  assume(task.search);
  const auto places = bit_cast<std::array<std::array<std::int32_t, kVectorWidth>, 3>>(batch.at);
  const int quartets = static_cast<int>(divide_up(batch.size, Tile::kTargets));
  Sum<WideFloats> sums[Members::kQuartets]{};
  Picks picks;
  while (list.size() > 0) {
    const ListPart part = ListPart::take(list);
    const Vec3i shift = task.search.images.shift(part.image, {});
    for (LocalIndex begin = 0; begin < part.count; begin += Picks::kMost) {
      picks.take<Task::kMutual>(part, begin);
      for (int quartet = 0; quartet < quartets; ++quartet) {
        const int first = quartet * Tile::kTargets;
        const Vec3<WideInts> at{Tile::of_targets(&places[0][first]) + shift.x,
                                Tile::of_targets(&places[1][first]) + shift.y,
                                Tile::of_targets(&places[2][first]) + shift.z};
        const Target<WideFloats> targets = Tile::of_targets(all, first);
        Sum<WideFloats> own = sums[quartet];
        for (int j = 0; j < picks.counts[quartet]; j += kAhead) {
          detail::add_tiles(task, at, targets, picks.sources[quartet] + j,
                            std::min(kAhead, picks.counts[quartet] - j), own);
        }
        sums[quartet] = own;
      }
    }
  }
  for (int quartet = 0; quartet < Members::kQuartets; ++quartet)
    Tile::fold(sums[quartet], detail::merged<Task, Sum<WideFloats>>, results,
               quartet * Tile::kTargets);
}

/// As exact mode needs it, each member adds up its pairs one by one, as a device's thread does.
/// That skips a pair beyond its radius, where rounding may leave the kernel a trace.
template <class Task, class Targets>
[[gnu::noinline]] auto sum_in_order(const Task task, const Members& batch, const Targets targets,
                                    View<const LocalIndex> list) {
  typename Task::template Sum<WideFloats> sums{};
  while (list.size() > 0) {
    const ListPart part = ListPart::take(list);
    const Members image = batch.shifted(task.search.images.shift(part.image, {}));
    for (LocalIndex j = 0; j < part.count; ++j) {
      const Candidate source{task.search.place(part.sources[j]), part.sources[j]};
      auto after = sums;
      task.pair(targets, RecordLanes<Task::template Source>::in_all(task.source(source.index)),
                Separation<WideFloats>::of<ExactMath>(image.from(source.at)), after);
      const WideInts reached = image.reaches<Task::kMutual>(task.search, source);
      sums = detail::by_field(after, sums,
                              [&](WideFloats a, WideFloats b) { return reached ? a : b; });
    }
  }
  // A copy, or the sums would live in the caller's memory.
  return bit_cast<decltype(sums)>(sums);
}

}  // namespace parallax::exec
