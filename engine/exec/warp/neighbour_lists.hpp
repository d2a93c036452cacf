#pragma once

#include "engine/exec/atomic.hpp"
#include "engine/exec/neighbours.hpp"
#include "engine/exec/warp/groups.hpp"
#include "engine/exec/warp/source_queue.hpp"

// The members of a group share its candidates, in chunks of 32 from one periodic image. Each member
// has a bit for each candidate, and links the chunks in which it has a neighbour.
namespace parallax::exec {

/// Leads to the next chunk in which a member has a neighbour. It is that chunk's number, unless the
/// periodic image changes there: then it is negative, and has the image above the number.
struct NeighbourLink {
  static constexpr int kChunkBits = 26;
  static constexpr std::int32_t kMostChunks = 1 << kChunkBits;
  std::int32_t bits;

  PARALLAX_KERNEL static NeighbourLink into(int image, std::int32_t chunk) {
    return {(image - kWarpSize) * kMostChunks + chunk};
  }
  [[nodiscard]] PARALLAX_KERNEL int image() const { return (bits >> kChunkBits) + kWarpSize; }
};

struct NeighbourChunk {
  struct alignas(8) Entry {
    std::uint32_t neighbours;  ///< From the highest bit down.
    NeighbourLink next;
  };

  Entry entries[kWarpSize];  ///< By member; written only for those that have a neighbour here.
  LocalIndex candidates[kWarpSize];  ///< In reverse, so that each is at the number of its bit.
};

struct NeighbourHead {
  NeighbourLink first;
  std::uint32_t member;
  LocalIndex neighbours;
};

struct NeighbourLists {
  View<NeighbourChunk> chunks;
  View<NeighbourHead> heads;  ///< By target.
  LocalIndex first_free;      ///< Of the chunks, for the lists that are being made.
};

struct ListTotals {
  std::int64_t interactions;  ///< Members times candidates.
  std::int64_t chunks;        ///< Asked for, which may be more than there was room for.
};

/// Follows one target's list.
struct NeighbourCursor {
  std::uint32_t neighbours;  ///< Those of the present chunk that are yet to come.
  NeighbourLink next;
  std::uint32_t member;
  const NeighbourChunk* chunk;
  Vec3i at{};  ///< The target's image that is near that chunk.

  PARALLAX_KERNEL static NeighbourCursor of(const NeighbourLists& lists, Index target) {
    return {0, lists.heads[target].first, lists.heads[target].member, lists.chunks.window(0)};
  }

  /// The next neighbour, of which there must be one.
  template <class Search>
  PARALLAX_KERNEL LocalIndex take(const NeighbourLists& lists, const Search& search,
                                  const Vec3i& own) {
    if (neighbours == 0) {
      if (next.bits < 0) [[unlikely]] {
        at = search.images.shift(next.image(), own);
        next.bits &= NeighbourLink::kMostChunks - 1;
      }
      chunk = lists.chunks.window(next.bits);
      neighbours = chunk->entries[member].neighbours;
      next.bits = chunk->entries[member].next.bits;
    }
    return chunk->candidates[warp::take_highest_bit(neighbours)];
  }
};

/// A warp sweeps for its group, and each lane tests every candidate against one member.
template <class Search, bool kMutual>
struct MaskNeighbours {
  static constexpr const char* kName = "list neighbours";
  static constexpr int kQueueRoom = 2 * kWarpSize;
  using Queue = SourceQueue<Candidate, kQueueRoom>;
  static constexpr int kChunksAtOnce = 4;  ///< All warps take theirs from one counter.
  Search search;
  View<const std::uint8_t> only;  ///< Flags the groups to list; empty for all.
  NeighbourLists lists;
  View<ListTotals> totals;

  /// A point from the group's first member. Two are near if the sum of their squares, less twice
  /// their dot product, is below a squared radius, which takes half the work of a difference. The
  /// squares are a little short, which covers all rounding, so no neighbour is missed.
  struct alignas(16) Point {
    Vec3f at;
    float square;

    PARALLAX_KERNEL static Point of(const Vec3i& at) {
      return {at.as<float>(), (1 - 4e-6F) * norm2(at.as<float>())};
    }
  };

  struct alignas(16) Radii {
    float squared[4];
  };

  /// The end of a member's list so far.
  struct alignas(16) Tail {
    NeighbourLink* link;  ///< Yet to be written.
    int image;
    LocalIndex neighbours;
  };

  /// The chunk that is being tested, and the members.
  struct Tests {
    Point points[kWarpSize];
    Radii radii[kWarpSize / 4];

    // The members rest here, which leaves the walk their registers. Each has -2 times its place.
    Point members[kWarpSize];
    float member_radius2[kWarpSize];
    Tail tails[kWarpSize];
    Vec3i origin;
  };

  struct Room {
    Queue::Slot queue[kQueueRoom];
    Tests tests;
    typename Search::Room walk;
  };

  struct Writer {
    using Team = Warp;
    const MaskNeighbours& all;
    typename Search::Room& room;
    Queue candidates;
    Tests& tests;
    bool is_member;
    int image = 0;
    LocalIndex next_chunk = 0, listed = 0;

    PARALLAX_KERNEL void commit() {
      candidates.commit();
      if (candidates.size >= kWarpSize) write_chunk(kWarpSize);
    }

    PARALLAX_KERNEL void begin_image(int number) {
      if (candidates.size > 0) write_chunk(candidates.size);
      image = number;
    }

    PARALLAX_KERNEL void write_chunk(int count) {
      const int lane = warp::lane();
      const Candidate candidate = candidates.pop(count);
      tests.points[lane] = Point::of(candidate.at - tests.origin);
      if constexpr (kMutual)
        tests.radii[lane >> 2].squared[lane & 3] = all.radius2(candidate.index);
      warp::sync();
      const std::uint32_t neighbours = is_member ? neighbours_among(lane, count) : 0;
      warp::sync();
      listed += count;

      if ((next_chunk & (kChunksAtOnce - 1)) == 0) {
        if (lane == 0) next_chunk = all.take_chunks();
        next_chunk = warp::shuffle(next_chunk, 0);
      }
      const LocalIndex number = next_chunk++;
      if (number >= all.lists.chunks.size()) return;
      NeighbourChunk& written = all.lists.chunks[number];
      written.candidates[kWarpSize - 1 - lane] = candidate.index;
      if (neighbours == 0) return;
      written.entries[lane] = {neighbours, {0}};
      const Tail tail = tests.tails[lane];
      *tail.link = image == tail.image ? NeighbourLink{number} : NeighbourLink::into(image, number);
      tests.tails[lane] = {&written.entries[lane].next, image,
                           tail.neighbours + count_bits(neighbours)};
    }

    /// Of the squared distance over `radius2`.
    PARALLAX_KERNEL static float excess(const Point& own, const Point other, float radius2) {
      const float partial = fma(own.at.y, other.at.y, fma(own.at.z, other.at.z, other.square));
      return fma(own.at.x, other.at.x, partial) + (own.square - radius2);
    }

    [[nodiscard]] PARALLAX_KERNEL std::uint32_t neighbours_among(int lane, int count) const {
      constexpr int kPart = 8;
      const Point own = tests.members[lane];
      const float own_radius2 = tests.member_radius2[lane];
      std::uint32_t neighbours = 0;
      int tested = 0;
#if defined(__CUDACC__)
      PARALLAX_UNROLL
#else
      PARALLAX_ROLLED  // Clang's code would spill.
#endif
      for (int part = 0; part < kWarpSize / kPart; ++part) {
        if (tested >= count) break;
        const Point* const points = tests.points + tested;
        const Radii* const quads = tests.radii + part * (kPart / 4);
        tested += kPart;
        PARALLAX_UNROLL
        for (int quad = 0; quad < kPart / 4; ++quad) {
          const Radii radii = kMutual ? quads[quad] : Radii{};
          PARALLAX_UNROLL
          for (int k = 0; k < 4; ++k) {
            const float radius2 = kMutual ? larger(own_radius2, radii.squared[k]) : own_radius2;
            neighbours =
                warp::shift_in_sign(neighbours, excess(own, points[4 * quad + k], radius2));
          }
        }
      }
      return neighbours >> (tested - count) << (kWarpSize - count);
    }
  };

  /// The first of them, or a number beyond all room.
  [[nodiscard]] PARALLAX_KERNEL LocalIndex take_chunks() const {
    const Index first =
        lists.first_free + atomic::add(totals[0].chunks, std::int64_t{kChunksAtOnce});
    return static_cast<LocalIndex>(min<Index>(first, NeighbourLink::kMostChunks));
  }

  [[nodiscard]] PARALLAX_KERNEL float radius2(LocalIndex index) const {
    return (1 + 4e-6F) * search.radius(index) * search.radius(index);
  }

  PARALLAX_KERNEL void operator()(Index group, Room& room) const {
    PARALLAX_PHASE("walk");
    if (only.size() > 0 && only[group] == 0) return;
    const int members = search.members(group);
    Writer writer{*this, room.walk, {room.queue}, room.tests, warp::lane() < members};
    const Vec3i origin = search.member(group, 0).at;
    if (warp::lane() == 0) room.tests.origin = origin;
    const LocalIndex target = search.groups.starts[group] + warp::lane();
    if (writer.is_member) {
      const Candidate member = search.target(target);
      const Point own = Point::of(member.at - origin);
      room.tests.members[warp::lane()] = {own.at * -2, own.square};
      room.tests.member_radius2[warp::lane()] = radius2(member.index);
      room.tests.tails[warp::lane()] = {&lists.heads[target].first, -1, 0};
      lists.heads[target].member = warp::lane();
    }
    search.template walk<kMutual>(group, writer);
    writer.begin_image(0);
    if (writer.is_member)
      lists.heads[target].neighbours = room.tests.tails[warp::lane()].neighbours;
    if (warp::lane() == 0)
      atomic::add(totals[0].interactions, std::int64_t{members} * writer.listed);
  }
};

}  // namespace parallax::exec
