#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "engine/domain/world.hpp"
#include "engine/exec/kernel.hpp"

namespace parallax::domain {

/// How many records go to and come from each rank, this one included. Both lie in rank order.
class Route {
 public:
  Route() = default;

  /// All ranks make theirs together, and so learn what they will receive.
  explicit Route(std::vector<SendCount> outgoing);

  /// Needs no messages, since each rank already knows what it will receive.
  Route(std::vector<SendCount> outgoing, std::vector<SendCount> incoming);

  /// The way back: a record for each that arrived, to where it came from.
  [[nodiscard]] Route reversed() const { return {incoming_, outgoing_}; }

  /// Sends one record to each rank from which any came, and returns one of each to which any went.
  template <class T>
  [[nodiscard]] std::vector<T> replies(const std::vector<T>& own) const {
    Route back = reversed();
    for (SendCount& peer : back.outgoing_) peer.count = 1;
    for (SendCount& peer : back.incoming_) peer.count = 1;
    return back.deliver(own);
  }

  [[nodiscard]] const std::vector<SendCount>& outgoing() const { return outgoing_; }
  [[nodiscard]] const std::vector<SendCount>& incoming() const { return incoming_; }
  [[nodiscard]] std::int64_t leaving() const;
  [[nodiscard]] std::int64_t arriving() const;

  /// For records on the host; those on the device take a `Delivery`.
  template <class T>
  [[nodiscard]] std::vector<T> deliver(const std::vector<T>& records) const {
    std::vector<T> arrived(arriving());
    deliver_bytes(std::as_bytes(std::span(records)), std::as_writable_bytes(std::span(arrived)),
                  sizeof(T));
    return arrived;
  }

 private:
  void deliver_bytes(std::span<const std::byte> from, std::span<std::byte> to,
                     std::size_t record_bytes) const;

  std::vector<SendCount> outgoing_, incoming_;
};

/// The route on which every rank sends `count` records to rank 0.
inline Route to_leader(std::size_t count) { return Route({{0, static_cast<std::int64_t>(count)}}); }

/// The lists of all ranks, one after the other, on rank 0; nothing elsewhere.
template <class T>
std::vector<T> gathered(const std::vector<T>& own) {
  return to_leader(own.size()).deliver(own);
}

/// Spreads any numbers evenly over the ranks, by Fibonacci hashing.
PARALLAX_KERNEL int rank_by_hash(std::uint64_t number, int ranks) {
  return static_cast<int>((number * 0x9E3779B97F4A7C15 >> 32) * static_cast<unsigned>(ranks) >> 32);
}

}  // namespace parallax::domain
