#include "engine/exec/allocation.hpp"

#include <algorithm>
#include <cstring>

#include "base/errors.hpp"
#include "engine/exec/device.hpp"
#include "engine/exec/pool.hpp"

namespace parallax::exec {
namespace {

constexpr Index kWindowPadding = 256;
constexpr Index kLeaseAlignment = 256;

Index aligned(Index bytes) { return divide_up(bytes, kLeaseAlignment) * kLeaseAlignment; }

struct Stack {
  Allocation memory;
  Index used = 0;
  Index high_water = 0;

  bool lodging = false;
  int lodgers = 0;
  Index lodged = 0;  ///< At the far end.
  Index booked = 0;  ///< That, and what found no room there.

  [[nodiscard]] Index room() const { return memory.bytes().size() - lodged; }

  /// For when something did not fit in between the leases and the lodgers, and lives on its own.
  void discard_gap() const {
    if constexpr (kLodges) {
      if (used < room()) raw::discard(memory.bytes().device_address() + used, room() - used);
    }
  }
};

// Never destroyed: an offload runtime may shut down before static destructors run.
Stack& stack() {
  static auto* const shared = new Stack;
  return *shared;
}

}  // namespace

Allocation::Allocation(Index bytes) {
  if (bytes == 0) return;
  if (Stack& shared = stack(); shared.lodging) {
    const Index padded = aligned(bytes + kWindowPadding);
    ++shared.lodgers;
    shared.booked += padded;
    shared.high_water = std::max(shared.high_water, shared.used + shared.booked);
    home_ = shared.used + padded <= shared.room() ? Home::kStack : Home::kPoolForLackOfRoom;
    if (home_ == Home::kStack) {
      shared.lodged += padded;
      bytes_ = shared.memory.bytes().part(shared.room(), bytes);
    }
    if (shared.booked > shared.lodged) shared.discard_gap();
    if (home_ == Home::kStack) return;
  }
  Counters& totals = counters();
  void* memory = pool::take(bytes + kWindowPadding);
  if (memory == nullptr) {
    throw RunError("out of memory: {} MiB are in use, and {} MiB more are needed",
                   totals.device_bytes >> 20, bytes >> 20);
  }
  if constexpr (kWarps) raw::mark_unwritten(memory, bytes + kWindowPadding);
  bytes_ = {static_cast<std::byte*>(memory), bytes};
  totals.device_bytes += bytes;
  totals.peak_device_bytes = std::max(totals.peak_device_bytes, totals.device_bytes);
}

Allocation::~Allocation() {
  if (Stack& shared = stack(); home_ != Home::kPool && --shared.lodgers == 0)
    shared.lodged = shared.booked = 0;
  if (bytes_.size() == 0 || home_ == Home::kStack) return;
  pool::give_back(bytes_.device_address(), bytes_.size() + kWindowPadding);
  counters().device_bytes -= bytes_.size();
}

bool rest_if_zero([[maybe_unused]] View<std::byte> bytes) {
  if constexpr (!kOffloads) {
    std::byte* const first = bytes.device_address();
    if (bytes.size() > 0 && *first == std::byte{} &&
        std::memcmp(first, first + 1, bytes.size() - 1) == 0) {
      raw::discard(first, bytes.size());
      return true;
    }
  }
  return false;
}

Lodging::Lodging() { stack().lodging = kLodges; }

Lodging::~Lodging() { stack().lodging = false; }

// The stack can move only while it is empty. Until then, what does not fit lives on its own.
Lease::Lease(Index bytes) : start_(stack().used) {
  Stack& shared = stack();
  const Index end = start_ + aligned(bytes);
  const Index wanted = std::max(shared.high_water, end + shared.booked);
  const bool lodging = std::exchange(shared.lodging, false);
  // Lodgers that found no room stay where they are, so the stack makes none for them yet.
  const Index size = shared.lodgers > 0 ? end : wanted;
  if (start_ == 0 && shared.lodged == 0 && size > shared.room()) {
    shared.memory = {};
    shared.memory = Allocation(aligned(size + size / 64));
  }
  if (end <= shared.room()) {
    bytes_ = shared.memory.bytes().part(start_, bytes);
    if constexpr (kWarps) raw::mark_unwritten(bytes_.device_address(), bytes);
  } else {
    shared.discard_gap();
    overflow_ = Allocation(bytes);
    bytes_ = overflow_.bytes();
  }
  shared.lodging = lodging;
  shared.high_water = wanted;
  shared.used = end;
}

Index Lease::spare() { return std::max<Index>(0, stack().room() - stack().used); }

Lease::~Lease() { stack().used = start_; }

}  // namespace parallax::exec
