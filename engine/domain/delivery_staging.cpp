#include "engine/domain/delivery_staging.hpp"

#include <algorithm>
#include <vector>

#include "engine/exec/device.hpp"

namespace parallax::domain {
namespace {

// Never destroyed: CUDA's runtime may shut down before static destructors run.
std::vector<Staging::Block>& idle_staging() {
  static auto* const by_size = new std::vector<Staging::Block>;
  return *by_size;
}

auto first_that_holds(std::size_t bytes) {
  return std::ranges::lower_bound(idle_staging(), bytes, {}, &Staging::Block::bytes);
}

}  // namespace

// A new block takes the place of one that is too small, so there are never more than were in use at
// once.
Staging::Staging(std::size_t bytes) {
  std::vector<Block>& idle = idle_staging();
  if (const auto fit = first_that_holds(bytes); fit != idle.end()) {
    block_ = *fit;
    idle.erase(fit);
    return;
  }
  if (!idle.empty()) {
    exec::finish();
    exec::raw::release_pinned(idle.back().memory);
    idle.pop_back();
  }
  const std::size_t room = bytes + bytes / 4;  // The spare room allows for messages that grow.
  block_ = {static_cast<std::byte*>(exec::raw::allocate_pinned(room)), room};
}

Staging::~Staging() {
  if (block_.memory != nullptr) idle_staging().insert(first_that_holds(block_.bytes), block_);
}

}  // namespace parallax::domain
