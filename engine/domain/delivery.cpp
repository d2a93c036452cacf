#include "engine/domain/delivery.hpp"

namespace parallax::domain {

void Delivery::start(const Route& route, exec::View<const std::byte> from, exec::View<std::byte> to,
                     Index record_bytes) {
  const bool direct = !exec::kOffloads || place().reads_device_memory;
  struct Message {
    int rank;
    std::byte* bytes;
    Index size;
  };
  std::vector<Message> receives, sends;

  exec::View<std::byte> own_destination;
  for (Index first = 0; const auto& [source, count] : route.incoming()) {
    const exec::View<std::byte> part = to.part(first, count * record_bytes);
    first += part.size();
    if (source == rank()) {
      own_destination = part;
      continue;
    }
    if (!direct) staged_.push_back({Staging(part.size()), part});
    receives.push_back(
        {source, direct ? part.device_address() : staged_.back().bytes.data(), part.size()});
  }

  exec::View<const std::byte> own_source;
  for (Index first = 0; const auto& [target, count] : route.outgoing()) {
    const exec::View<const std::byte> part = from.part(first, count * record_bytes);
    first += part.size();
    if (target == rank()) {
      own_source = part;
      continue;
    }
    auto* bytes = const_cast<std::byte*>(part.device_address());
    if (!direct) {
      staged_.push_back({Staging(part.size()), {}});
      exec::raw::queue_to_host(staged_.back().bytes.data(), bytes, part.size());
      exec::counters().bytes_from_device += part.size();
      bytes = staged_.back().bytes.data();
    }
    sends.push_back({target, bytes, part.size()});
  }

  // MPI knows nothing of the device's queue, which may still use any of these buffers.
  if (!receives.empty() || !sends.empty()) exec::finish();
  for (const Message& message : receives)
    messages_.receive(message.rank, message.bytes, message.size);
  for (const Message& message : sends) {
    const Waiting waiting(message.size);
    messages_.send(message.rank, message.bytes, message.size);
  }
  exec::copy_bytes(own_source, own_destination);
}

void Delivery::await_arrivals() {
  {
    const Waiting waiting;
    messages_.wait_for_receives();
  }
  for (auto& [bytes, destination] : staged_) {
    if (destination.size() == 0) continue;
    exec::raw::queue_to_device(destination.device_address(), bytes.data(), destination.size());
    exec::counters().bytes_to_device += std::exchange(destination, {}).size();
  }
}

void Delivery::finish() {
  await_arrivals();
  {
    const Waiting waiting;
    messages_.wait();
  }
  staged_.clear();
}

}  // namespace parallax::domain
