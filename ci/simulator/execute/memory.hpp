// The device's address space. Every bit of memory has a shadow bit that says if it was written.
#pragma once

#include <cstddef>
#include <map>
#include <vector>

#include "execute/kernel.hpp"

namespace simulator {

/// An allocation, or a variable in shared or local memory.
struct Region {
  u64 address = 0;
  u64 bytes = 0;
  u8* data = nullptr;
  u8* written = nullptr;
  Space space = Space::kGlobal;
};

/// Each allocation has a window of addresses to itself, so an overrun never lands in another. The
/// windows lie above the host's addresses, so a host that follows a device pointer crashes.
inline constexpr int kWindowShift = 36;
inline constexpr u64 kFirstWindow = u64{1} << 12;

/// The offset that turns an address in `space` into a generic one.
constexpr u64 generic_base(Space space) {
  return space <= Space::kGlobal ? 0 : (kFirstWindow + static_cast<u64>(space)) << kWindowShift;
}

class Memory {
 public:
  static constexpr u64 kCapacity = u64{16} << 30;

  /// Returns zero if there is no room.
  u64 allocate(std::size_t bytes);
  bool release(u64 address);
  u64 used() const { return used_; }

  /// Lets kernels reach pinned memory of the host.
  void pin(void* host, std::size_t bytes);
  bool unpin(void* host);

  static bool on_device(u64 address) { return address >> kWindowShift >= kFirstWindow; }

  /// The allocation whose window holds the address, or the pinned memory that does; or null.
  const Region* find(u64 address) const {
    const u64 index = (address >> kWindowShift) - kFirstAllocation;
    if (index >= allocations_.size()) return find_pinned(address);
    return allocations_[index].data == nullptr ? nullptr : &allocations_[index];
  }

  /// Bytes that lie within one region. If they do not, it stops the program and names `action`.
  Region range(u64 address, std::size_t bytes, const char* action) const;

 private:
  static constexpr u64 kFirstAllocation = kFirstWindow + 8;

  const Region* find_pinned(u64 address) const;

  std::vector<Region> allocations_;
  std::map<u64, Region> pinned_;
  u64 used_ = 0;
};

}  // namespace simulator
