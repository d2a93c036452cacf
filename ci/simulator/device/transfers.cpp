// The device's allocations, copies and fills, which block where CUDA's do.
#include <algorithm>
#include <cstdlib>
#include <cstring>

#include "device/device.hpp"
#include "stop.hpp"

namespace simulator {
namespace {

// A shorter run of unwritten bytes may be the padding of a struct.
constexpr std::size_t kLongerThanPadding = 16;
constexpr std::size_t kPageBytes = 4096;

u8* on_host(u64 address) { return std::bit_cast<u8*>(address); }

void refuse_unwritten(const Region& from) {
  const u8* const start = from.written;
  const u8* const end = start + from.bytes;
  const u8* const run = std::search_n(start, end, std::min(from.bytes, kLongerThanPadding), 0);
  if (run == end) return;
  stop("unwritten memory reaches the host: from byte {} on, in a download of {} bytes", run - start,
       from.bytes);
}

}  // namespace

Status Device::allocate(u64& address, std::size_t bytes) {
  if (const Status status = select(current_)) return status;
  address = bytes == 0 ? 0 : memory.allocate(bytes);
  return address == 0 && bytes > 0 ? kOutOfMemory : kSuccess;
}

Status Device::release(u64 address) {
  if (address == 0) return select(current_);
  wait();
  return memory.release(address) ? kSuccess : kInvalidValue;
}

Status Device::allocate_pinned(void*& host, std::size_t bytes) {
  if (const Status status = select(current_)) return status;
  if (posix_memalign(&host, kPageBytes, bytes) != 0) return kOutOfMemory;
  memory.pin(host, bytes);
  return kSuccess;
}

Status Device::release_pinned(void* host) {
  if (host == nullptr) return kSuccess;
  wait();
  if (!memory.unpin(host)) return kInvalidValue;
  std::free(host);
  return kSuccess;
}

void Device::download(u8* to, const Region& from, bool asynchronous) {
  std::vector<u8> bytes(from.data, from.data + from.bytes);
  if (!std::all_of(from.written, from.written + from.bytes, [](u8 bits) { return bits == 0xff; })) {
    refuse_unwritten(from);
    // Unwritten bits get noise that varies with the seed, which exposes a host that uses them.
    for (std::size_t i = 0; i < bytes.size(); ++i) {
      if (from.written[i] != 0xff) bytes[i] ^= random_() & ~from.written[i];
    }
  }
  queue_.add_work();
  queue_.defer_download(to, std::move(bytes));
  if (!asynchronous) {
    wait();
  } else if (memory.find(std::bit_cast<u64>(to)) == nullptr && queue_.block()) {
    // A download to pageable memory blocks in practice, though CUDA does not promise it.
    ledger.count(&Tally::waits);
  }
}

void Device::upload(const Region& to, u8* from, bool asynchronous) {
  if (!asynchronous) wait();
  std::ranges::copy(queue_.read_host(from, to.bytes), to.data);
  std::memset(to.written, 0xff, to.bytes);
  queue_.add_work();
  if (asynchronous && memory.find(std::bit_cast<u64>(from)) != nullptr)
    queue_.watch_upload(from, to.bytes);
}

Status Device::copy(u64 to, u64 from, std::size_t bytes, bool asynchronous) {
  if (bytes == 0) return kSuccess;
  ledger.count(&Tally::copies);
  for (const u64 address : {to, from}) {
    if (Memory::on_device(address) || memory.find(address) != nullptr)
      memory.range(address, bytes, "a copy");
  }
  if (Memory::on_device(to) && Memory::on_device(from)) {
    if (std::max(to, from) - std::min(to, from) < bytes)
      stop("a copy of {} bytes on the device overlaps itself", bytes);
    const Region target = memory.range(to, bytes, "a copy"),
                 source = memory.range(from, bytes, "a copy");
    std::memcpy(target.data, source.data, bytes);
    std::memcpy(target.written, source.written, bytes);
    queue_.add_work();
  } else if (Memory::on_device(to)) {
    upload(memory.range(to, bytes, "an upload"), on_host(from), asynchronous);
  } else if (Memory::on_device(from)) {
    download(on_host(to), memory.range(from, bytes, "a download"), asynchronous);
  } else {
    wait();
    std::memmove(on_host(to), on_host(from), bytes);
  }
  return kSuccess;
}

Status Device::fill(u64 to, u8 value, std::size_t bytes) {
  if (bytes == 0) return kSuccess;
  const Region region = memory.range(to, bytes, "a memset");
  std::memset(region.data, value, bytes);
  std::memset(region.written, 0xff, bytes);
  ledger.count(&Tally::memsets);
  queue_.add_work();
  return kSuccess;
}

}  // namespace simulator
