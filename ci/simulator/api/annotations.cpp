// What a program may tell the interpreter. It finds these with dlsym, so it still runs on a GPU.
#include <cstring>

#include "device/device.hpp"

/// For an allocator that hands out device memory again: the bytes count as unwritten from now on.
extern "C" void parallax_mark_unwritten(const void* start, std::size_t bytes) {
  if (bytes == 0) return;
  const simulator::LockedDevice device;
  const auto address = std::bit_cast<simulator::u64>(start);
  std::memset(device->memory.range(address, bytes, "marking as unwritten").written, 0, bytes);
}
