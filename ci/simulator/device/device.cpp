#include "device/device.hpp"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <numeric>
#include <sstream>

#include "device/image.hpp"
#include "execute/grid.hpp"
#include "stop.hpp"

namespace simulator {
namespace {

constexpr u32 kSharedBytesByDefault = 48 * 1024;

u64 setting(const char* name, u64 otherwise) {
  const char* text = std::getenv(name);
  return text == nullptr ? otherwise : std::strtoull(text, nullptr, 10);
}

/// As in CUDA, the list ends at its first entry that names no device.
std::vector<int> visible_devices() {
  std::vector<int> all(setting("PARALLAX_SIMULATOR_DEVICES", 1)), visible;
  std::iota(all.begin(), all.end(), 0);
  const char* list = std::getenv("CUDA_VISIBLE_DEVICES");
  if (list == nullptr) return all;
  std::istringstream entries(list);
  for (int device = 0; entries >> device && device >= 0 && device < std::ssize(all);
       entries.ignore())
    visible.push_back(device);
  return visible;
}

std::minstd_rand seeded_generator() {
  std::seed_seq seed{setting("PARALLAX_SIMULATOR_SEED", 0)};
  return std::minstd_rand(seed);
}

const char* counts_file() { return std::getenv("PARALLAX_SIMULATOR_COUNTS"); }

// The device is never destroyed, since the program's destructors may still call it.
Device* the_device = nullptr;
pid_t owner = 0;

[[gnu::destructor]] void save_counts() {
  if (counts_file() != nullptr && owner == getpid()) the_device->ledger.add_to_file(counts_file());
}

std::recursive_mutex the_mutex;

}  // namespace

LockedDevice::LockedDevice() : lock_(the_mutex) {
  if (the_device == nullptr) {
    the_device = new Device;
    owner = getpid();
  }
  device_ = the_device;
}

Device::Device() : visible_(visible_devices()), random_(seeded_generator()) {}

Status Device::open_context(int ordinal) {
  if (visible_.empty()) return kNoDevice;
  if (ordinal < 0 || ordinal >= count()) return kInvalidDevice;
  contexts_.insert(ordinal);
  ledger.count_context(visible_[ordinal]);
  return kSuccess;
}

Status Device::select(int ordinal) {
  const Status status = open_context(ordinal);
  if (status == kSuccess) current_ = ordinal;
  return status;
}

Module& Device::module(Image& image) {
  if (!image.module) image.module.emplace(ptx_of_image(image.bytes), memory);
  return *image.module;
}

Entry* Device::entry(Image& image, const std::string& name) {
  return &entries_.try_emplace({&image, name}, &image, name).first->second;
}

Status Device::launch(const Entry& entry, const Shape& shape, void* const* values,
                      std::vector<u8> packed) {
  if (const Status status = select(current_)) return status;
  const Kernel& code = kernel(entry);
  if (shape.blocks() == 0 || shape.threads() == 0 || shape.threads() > 1024 ||
      shape.grid[0] >> 31 != 0 || std::max(shape.grid[1], shape.grid[2]) > 65535)
    return kInvalidConfiguration;
  const bool fits =
      entry.dynamic_shared_limit >= 0
          ? std::cmp_less_equal(shape.dynamic_shared_bytes, entry.dynamic_shared_limit)
          : code.shared_bytes + shape.dynamic_shared_bytes <= kSharedBytesByDefault;
  if (!fits || shape.threads() > code.max_threads) return kInvalidValue;
  if (values != nullptr) {
    packed.resize(code.parameter_bytes);
    for (const Slot& slot : code.parameters)
      std::memcpy(&packed[slot.offset], *values++, slot.bytes);
  }
  if (packed.size() != code.parameter_bytes) return kInvalidValue;
  ledger.count_kernel(code.name, run_grid(code, shape, std::move(packed), memory, random_,
                                          counts_file() != nullptr));
  queue_.add_work();
  return kSuccess;
}

void Device::launch_library_kernel(const std::string& name) {
  ledger.count_kernel(name, {.launches = 1});
  queue_.add_work();
}

Status Device::wait_for(u64 work) {
  if (queue_.complete(work)) ledger.count(&Tally::waits);
  return kSuccess;
}

Status Device::record(Event& event) {
  event = {queue_.queued(), std::chrono::steady_clock::now()};
  return kSuccess;
}

/// The first query of queued work always reports that it is not ready. A host that asks again with
/// nothing queued in between is spinning, which counts as a wait.
Status Device::query(Event& event) {
  if (queue_.is_complete(event.work.value_or(0))) return kSuccess;
  return std::exchange(event.asked_at, queue_.queued()) == queue_.queued() ? wait(event)
                                                                           : kNotReady;
}

Status Device::query_stream() {
  stream_end_.work = queue_.queued();
  return query(stream_end_);
}

Status Device::elapsed(float& milliseconds, const Event& start, const Event& end) const {
  if (!start.work || !end.work) return kInvalidHandle;
  if (!queue_.is_complete(std::max(*start.work, *end.work))) return kNotReady;
  milliseconds = std::chrono::duration<float, std::milli>(end.time - start.time).count();
  return kSuccess;
}

}  // namespace simulator
