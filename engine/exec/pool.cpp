#include "engine/exec/pool.hpp"

#include <algorithm>
#include <bit>
#include <deque>

#include "engine/exec/device.hpp"

namespace parallax::exec::pool {
namespace {

#if defined(PARALLAX_CHECKING)
constexpr std::size_t kMostBytes = 0;  // Released memory must stay out of bounds.
#else
constexpr std::size_t kMostBytes =
    kDeviceHasOwnMemory ? std::size_t{1} << 30 : std::size_t{4} << 20;
#endif
constexpr std::size_t kMostBlocks = 256;

struct Kept {
  void* memory;
  std::size_t bytes;
};

struct Pool {
  std::deque<Kept> blocks;  ///< The newest first.
  std::size_t bytes = 0;

  void shrink_to(std::size_t most_bytes) {
    for (; bytes > most_bytes || blocks.size() > kMostBlocks; blocks.pop_back()) {
      raw::release(blocks.back().memory, blocks.back().bytes);
      bytes -= blocks.back().bytes;
    }
  }
};

// Never destroyed: an offload runtime may shut down before static destructors run.
Pool& shared_pool() {
  static auto* const shared = new Pool;
  return *shared;
}

bool is_pooled(std::size_t bytes) { return bytes <= kMostBytes / 4; }

/// One of eight sizes in each octave, so that requests of nearly one size share blocks.
std::size_t size_class(std::size_t bytes) {
  if (!is_pooled(bytes)) return bytes;
  const std::size_t step = std::max<std::size_t>(std::bit_floor(bytes) / 8, 4096);
  return (bytes + step - 1) / step * step;
}

}  // namespace

void* take(std::size_t bytes) {
  Pool& pool = shared_pool();
  bytes = size_class(bytes);
  if (const auto kept = std::ranges::find(pool.blocks, bytes, &Kept::bytes);
      kept != pool.blocks.end()) {
    void* const memory = kept->memory;
    pool.blocks.erase(kept);
    pool.bytes -= bytes;
    return memory;
  }
  if (void* memory = raw::allocate(bytes)) return memory;
  pool.shrink_to(0);
  return raw::allocate(bytes);
}

void give_back(void* memory, std::size_t bytes) {
  if (!is_pooled(bytes)) return raw::release(memory, bytes);
  Pool& pool = shared_pool();
  pool.blocks.push_front({memory, size_class(bytes)});
  pool.bytes += size_class(bytes);
  pool.shrink_to(kMostBytes);
}

}  // namespace parallax::exec::pool
