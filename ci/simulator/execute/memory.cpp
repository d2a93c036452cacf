#include "execute/memory.hpp"

#include <cstdlib>
#include <cstring>

#include "stop.hpp"

namespace simulator {
namespace {

// Offsets within a region have 32 bits.
constexpr std::size_t kLargestAllocation = 0xffff'ff00;

// Large blocks come as untouched pages, so unused room costs nothing.
u8* zeros(std::size_t bytes) { return static_cast<u8*>(std::calloc(bytes + 1, 1)); }

}  // namespace

u64 Memory::allocate(std::size_t bytes) {
  if (bytes > kLargestAllocation || used_ + bytes > kCapacity) return 0;
  u8* const data = zeros(bytes);
  u8* const written = zeros(bytes);
  if (data == nullptr || written == nullptr) {
    std::free(data);
    std::free(written);
    return 0;
  }
  used_ += bytes;
  // A window is never used twice, so a stale pointer stays invalid.
  const u64 address = (kFirstAllocation + allocations_.size()) << kWindowShift;
  allocations_.push_back({address, bytes, data, written});
  return address;
}

bool Memory::release(u64 address) {
  const Region* region = find(address);
  if (!on_device(address) || region == nullptr || region->address != address) return false;
  used_ -= region->bytes;
  std::free(region->data);
  std::free(region->written);
  allocations_[region - allocations_.data()] = {};
  return true;
}

void Memory::pin(void* host, std::size_t bytes) {
  const Region region{reinterpret_cast<u64>(host), bytes, static_cast<u8*>(host), zeros(bytes)};
  std::memset(region.written, 0xff, bytes);
  pinned_[region.address] = region;
}

bool Memory::unpin(void* host) {
  const auto node = pinned_.extract(reinterpret_cast<u64>(host));
  if (node) std::free(node.mapped().written);
  return !node.empty();
}

const Region* Memory::find_pinned(u64 address) const {
  const auto after = pinned_.upper_bound(address);
  if (after == pinned_.begin()) return nullptr;
  const Region& region = std::prev(after)->second;
  return address - region.address < region.bytes ? &region : nullptr;
}

Region Memory::range(u64 address, std::size_t bytes, const char* action) const {
  const Region* region = find(address);
  if (region == nullptr)
    stop("out of bounds: {} at {:#x}, which is not allocated", action, address);
  const u64 offset = address - region->address;
  if (offset > region->bytes || bytes > region->bytes - offset) {
    stop("out of bounds: {} of {} bytes at offset {} of an allocation of {}", action, bytes, offset,
         region->bytes);
  }
  return {address, bytes, region->data + offset, region->written + offset};
}

}  // namespace simulator
