#include "engine/domain/route.hpp"

#include <numeric>

namespace parallax::domain {
namespace {

std::vector<SendCount> tidied(std::vector<SendCount> peers) {
  std::erase_if(peers, [](const SendCount& peer) { return peer.count == 0; });
  std::ranges::sort(peers, {}, &SendCount::rank);
  return peers;
}

std::int64_t count_of(const std::vector<SendCount>& peers) {
  return std::transform_reduce(peers.begin(), peers.end(), std::int64_t{0}, std::plus(),
                               [](const SendCount& peer) { return peer.count; });
}

}  // namespace

Route::Route(std::vector<SendCount> outgoing) : outgoing_(tidied(std::move(outgoing))) {
  std::vector<SendCount> to_others;
  std::ranges::partition_copy(outgoing_, std::back_inserter(incoming_),
                              std::back_inserter(to_others),
                              [](const SendCount& peer) { return peer.rank == rank(); });
  if (alone()) return;
  const Waiting waiting(to_others.size() * sizeof(SendCount::count));
  std::ranges::copy(transport::announce(to_others), std::back_inserter(incoming_));
  incoming_ = tidied(incoming_);
}

Route::Route(std::vector<SendCount> outgoing, std::vector<SendCount> incoming)
    : outgoing_(tidied(std::move(outgoing))), incoming_(tidied(std::move(incoming))) {}

std::int64_t Route::leaving() const { return count_of(outgoing_); }

std::int64_t Route::arriving() const { return count_of(incoming_); }

void Route::deliver_bytes(std::span<const std::byte> from, std::span<std::byte> to,
                          std::size_t record_bytes) const {
  const Waiting waiting;
  transport::Messages messages;
  std::byte* own = nullptr;
  for (const auto& [source, count] : incoming_) {
    if (source == rank()) {
      own = to.data();
    } else {
      messages.receive(source, to.data(), count * record_bytes);
    }
    to = to.subspan(count * record_bytes);
  }
  for (const auto& [target, count] : outgoing_) {
    const std::span<const std::byte> bytes = from.first(count * record_bytes);
    if (target == rank()) {
      std::ranges::copy(bytes, own);
    } else {
      messages.send(target, bytes.data(), bytes.size());
      traffic().bytes_sent += std::ssize(bytes);
    }
    from = from.subspan(bytes.size());
  }
  messages.wait();
}

}  // namespace parallax::domain
