#include "engine/domain/delivery.hpp"

namespace parallax::domain {

void Delivery::start(const Route& route, exec::View<const std::byte> from, exec::View<std::byte> to,
                     Index record_bytes) {
  const bool direct = !exec::kOffloads || place().reads_device_memory;
  if (direct) exec::finish();  // MPI knows nothing of launches.
  exec::View<std::byte> own_destination;
  for (Index first = 0; const auto& [source, count] : route.incoming()) {
    const exec::View<std::byte> part = to.part(first, count * record_bytes);
    first += part.size();
    if (source == rank()) {
      own_destination = part;
      continue;
    }
    if (!direct) staged_.push_back({std::vector<std::byte>(part.size()), part});
    messages_.receive(source, direct ? part.device_address() : staged_.back().bytes.data(),
                      part.size());
  }

  exec::View<const std::byte> own_source;
  for (Index first = 0; const auto& [target, count] : route.outgoing()) {
    const exec::View<const std::byte> part = from.part(first, count * record_bytes);
    first += part.size();
    if (target == rank()) {
      own_source = part;
      continue;
    }
    if (!direct) staged_.push_back({exec::download(part), {}});
    const Waiting waiting(part.size());
    messages_.send(target, direct ? part.device_address() : staged_.back().bytes.data(),
                   part.size());
  }
  exec::copy_bytes(own_source, own_destination);
}

void Delivery::finish() {
  {
    const Waiting waiting;
    messages_.wait();
  }
  for (const Staged& staged : staged_) {
    if (staged.destination.size() > 0) exec::upload<std::byte>(staged.bytes, staged.destination);
  }
  staged_.clear();
}

}  // namespace parallax::domain
