#include "device/queue.hpp"

#include <algorithm>
#include <functional>

#include "stop.hpp"

namespace simulator {

void Queue::defer_download(u8* to, std::vector<u8> bytes) {
  const bool awaits_upload = std::ranges::any_of(transfers_, [&](const Transfer& transfer) {
    return transfer.is_upload && transfer.host < to + bytes.size() &&
           to < transfer.host + transfer.bytes.size();
  });
  if (!awaits_upload) std::ranges::transform(bytes, to, std::bit_not<u8>());
  transfers_.push_back({queued_, to, std::move(bytes), false});
}

void Queue::watch_upload(u8* from, std::size_t bytes) {
  transfers_.push_back({queued_, from, read_host(from, bytes), true});
}

std::vector<u8> Queue::read_host(const u8* from, std::size_t bytes) const {
  std::vector<u8> seen(from, from + bytes);
  for (const Transfer& transfer : transfers_) {
    if (transfer.is_upload) continue;
    const u8* const end = std::min<const u8*>(from + bytes, transfer.host + transfer.bytes.size());
    for (const u8* at = std::max<const u8*>(from, transfer.host); at < end; ++at)
      seen[at - from] = transfer.bytes[at - transfer.host];
  }
  return seen;
}

bool Queue::block() { return std::exchange(waited_for_, queued_) < queued_; }

bool Queue::complete(u64 work) {
  for (; !transfers_.empty() && transfers_.front().work <= work; transfers_.pop_front()) {
    const Transfer& transfer = transfers_.front();
    if (!transfer.is_upload) {
      std::ranges::copy(transfer.bytes, transfer.host);
    } else if (!std::equal(transfer.bytes.begin(), transfer.bytes.end(), transfer.host)) {
      stop(
          "race: the host changed pinned memory before it waited for the upload of {} bytes from "
          "it",
          transfer.bytes.size());
    }
  }
  completed_ = std::max(completed_, work);
  return std::exchange(waited_for_, std::max(waited_for_, work)) < work;
}

}  // namespace simulator
