#include "engine/exec/allocation.hpp"

#include <algorithm>

#include "base/errors.hpp"
#include "engine/exec/device.hpp"
#include "engine/exec/pool.hpp"

namespace parallax::exec {
namespace {

constexpr Index kWindowPadding = 256;
constexpr Index kLeaseAlignment = 256;

struct Stack {
  Allocation memory;
  Index used = 0;
  Index high_water = 0;
};

// Never destroyed: an offload runtime may shut down before static destructors run.
Stack& stack() {
  static auto* const shared = new Stack;
  return *shared;
}

}  // namespace

Allocation::Allocation(Index bytes) {
  if (bytes == 0) return;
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
  if (bytes_.size() == 0) return;
  pool::give_back(bytes_.device_address(), bytes_.size() + kWindowPadding);
  counters().device_bytes -= bytes_.size();
}

// The stack can move only while it is empty. Until then, what does not fit lives on its own.
Lease::Lease(Index bytes) : start_(stack().used) {
  Stack& shared = stack();
  const Index end = start_ + divide_up(bytes, kLeaseAlignment) * kLeaseAlignment;
  const Index wanted = std::max(shared.high_water, end);
  if (start_ == 0 && wanted > shared.memory.bytes().size()) {
    shared.memory = {};
    shared.memory = Allocation(wanted + wanted / 64);
  }
  if (end <= shared.memory.bytes().size()) {
    bytes_ = shared.memory.bytes().part(start_, bytes);
    if constexpr (kWarps) raw::mark_unwritten(bytes_.device_address(), bytes);
  } else {
    overflow_ = Allocation(bytes);
    bytes_ = overflow_.bytes();
  }
  shared.high_water = wanted;
  shared.used = end;
}

Index Lease::spare() { return std::max<Index>(0, stack().memory.bytes().size() - stack().used); }

Lease::~Lease() { stack().used = start_; }

}  // namespace parallax::exec
