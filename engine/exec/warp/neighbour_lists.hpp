#pragma once

#include "engine/exec/atomic.hpp"
#include "engine/exec/neighbours.hpp"
#include "engine/exec/warp/groups.hpp"
#include "engine/exec/warp/source_queue.hpp"

// The members of a group share its candidates, in chunks of 32 from one periodic image. Each member
// has a bit for each candidate, and links the chunks in which it has a neighbour.
namespace parallax::exec {

/// What one member has of one chunk. Its place is 32 times the chunk's, plus the member's.
struct alignas(8) NeighbourEntry {
  /// The place of the member's next entry, less the member's, plus the number of that one's image.
  using Link = std::uint32_t;
  static constexpr Link kEnd = ~0U, kLowBits = kWarpSize - 1;

  std::uint32_t neighbours;  ///< From the highest bit down; never zero.
  Link next;
};

struct NeighbourHead {
  NeighbourEntry::Link first;
  std::uint32_t member;
};

struct NeighbourLists {
  View<LocalIndex> candidates;  ///< Those of a chunk in reverse, so that a bit is at their place.
  View<NeighbourEntry> entries;
  View<NeighbourHead> heads;  ///< By target.

  [[nodiscard]] PARALLAX_KERNEL Index room() const { return entries.size() / kWarpSize; }
};

struct ListTotals {
  std::int64_t interactions;  ///< Members times candidates.
  std::int64_t chunks;        ///< Asked for, which may be more than there was room for.
};

/// Follows one target's list.
struct NeighbourCursor {
  NeighbourEntry entry;
  std::uint32_t member;
  Vec3i at;  ///< The target's image that is near the present chunk.
  std::uint32_t chunk = 0;
  std::uint32_t image = NeighbourEntry::kEnd;

  PARALLAX_KERNEL static NeighbourCursor of(const NeighbourHead& head) {
    return {{0, head.first}, head.member, {}};
  }

  template <class Search>
  PARALLAX_KERNEL bool has_next(const NeighbourLists& lists, const Search& search,
                                const Vec3i& own) {
    if (entry.neighbours != 0) return true;
    if (entry.next == NeighbourEntry::kEnd) return false;
    if ((entry.next & NeighbourEntry::kLowBits) != image) {
      image = entry.next & NeighbourEntry::kLowBits;
      at = search.images.shift(static_cast<int>(image), own);
    }
    chunk = entry.next - image;
    entry = lists.entries[chunk + member];
    return true;
  }

  PARALLAX_KERNEL LocalIndex take(const NeighbourLists& lists) {
    const std::uint32_t bit = warp::highest_bit(entry.neighbours);
    entry.neighbours ^= 1U << bit;
    return lists.candidates[chunk + bit];
  }
};

/// A warp sweeps for its group, and each lane tests every candidate against one member.
template <class Search, bool kMutual>
struct ListNeighbours {
  static constexpr const char* kName = "list neighbours";
  static constexpr int kQueueRoom = 2 * kWarpSize;
  static constexpr int kChunksAtOnce = 4;  ///< All warps take theirs from one counter.
  Search search;
  NeighbourLists lists;
  View<ListTotals> totals;

  /// As a candidate, with the squared radius for the index.
  struct alignas(16) Reach {
    Vec3i at;
    float radius2;
  };

  struct Room {
    Candidate queue[kQueueRoom];
    Reach chunk[kWarpSize];
    typename Search::Room walk;
  };

  struct Writer {
    using Team = Warp;
    const ListNeighbours& all;
    typename Search::Room& room;
    SourceQueue<Candidate, kQueueRoom> candidates;
    Reach* chunk;
    bool is_member;
    Reach own{};
    NeighbourEntry::Link* link = nullptr;  ///< The member's last, which is yet to be written.
    std::uint32_t image = 0;
    Index next_chunk = 0;
    LocalIndex listed = 0;

    PARALLAX_KERNEL void commit() {
      candidates.commit();
      if (candidates.size >= kWarpSize) write_chunk(kWarpSize);
    }

    PARALLAX_KERNEL void begin_image(int number) {
      if (candidates.size > 0) write_chunk(candidates.size);
      image = number;
    }

    PARALLAX_KERNEL void write_chunk(int count) {
      const Candidate candidate = candidates.pop(count);
      const float radius = kMutual && warp::lane() < count ? all.search.radius(candidate.index) : 0;
      chunk[warp::lane()] = {candidate.at, radius * radius};
      warp::sync();
      const std::uint32_t neighbours = is_member ? neighbours_among(count) : 0;
      warp::sync();
      listed += count;

      if (next_chunk % kChunksAtOnce == 0) {
        if (warp::lane() == 0)
          next_chunk = atomic::add(all.totals[0].chunks, std::int64_t{kChunksAtOnce});
        next_chunk = warp::shuffle(next_chunk, 0);
      }
      const auto place = static_cast<std::uint32_t>(next_chunk * kWarpSize);
      if (next_chunk++ >= all.lists.room()) return;
      all.lists.candidates[place + NeighbourEntry::kLowBits - warp::lane()] = candidate.index;
      if (neighbours == 0) return;
      NeighbourEntry& entry = all.lists.entries[place + warp::lane()];
      entry.neighbours = neighbours;
      *link = place + image;
      link = &entry.next;
    }

    [[nodiscard]] PARALLAX_KERNEL std::uint32_t neighbours_among(int count) const {
      constexpr int kPart = 8;
      std::uint32_t neighbours = 0;
      for (int first = 0; first < count; first += kPart) {
        std::uint32_t part = 0;
        PARALLAX_UNROLL
        for (int k = 0; k < kPart; ++k) {
          const Reach other = chunk[first + k];
          const float distance2 = norm2((own.at - other.at).template as<float>());
          const float limit = kMutual ? __builtin_fmaxf(own.radius2, other.radius2) : own.radius2;
          warp::set_if_less(part, 0x80000000U >> k, distance2, limit);
        }
        neighbours |= part >> first;
      }
      return neighbours & ~0U << (kWarpSize - count);
    }
  };

  PARALLAX_KERNEL void operator()(Index group, Room& room) const {
    PARALLAX_PHASE("walk");
    const int members = search.members(group);
    Writer writer{*this, room.walk, {room.queue}, room.chunk, warp::lane() < members};
    if (writer.is_member) {
      const Candidate member = search.member(group, warp::lane());
      writer.own = {member.at, search.radius(member.index) * search.radius(member.index)};
      NeighbourHead& head = lists.heads[search.groups.starts[group] + warp::lane()];
      head.member = warp::lane();
      writer.link = &head.first;
    }
    search.template walk<kMutual>(group, writer);
    writer.begin_image(0);
    if (writer.is_member) *writer.link = NeighbourEntry::kEnd;
    if (warp::lane() == 0)
      atomic::add(totals[0].interactions, std::int64_t{members} * writer.listed);
  }
};

}  // namespace parallax::exec
