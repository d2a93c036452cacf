// What the stand-ins for the driver, the runtime and cuFFT share.
#pragma once

#include <chrono>
#include <list>
#include <mutex>
#include <optional>
#include <random>
#include <string>
#include <vector>

#include "device/ledger.hpp"
#include "device/module.hpp"
#include "device/queue.hpp"
#include "execute/warp.hpp"

namespace simulator {

inline constexpr const char* kDeviceName = "PTX interpreter (sm_90)";

/// The driver's and the runtime's error codes have the same numbers.
enum Status {
  kSuccess = 0,
  kInvalidValue = 1,
  kOutOfMemory = 2,
  kInvalidConfiguration = 9,
  kNoDevice = 100,
  kInvalidDevice = 101,
  kInvalidHandle = 400,
  kNotFound = 500,
  kNotReady = 600,
  kNotSupported = 801,
};

const char* describe(int status);
/// An H100's value. The driver's and the runtime's attributes have the same numbers too.
int device_attribute(int attribute);

/// What the handle of a module or a library points to. It is loaded on first use.
struct Image {
  const void* bytes = nullptr;
  std::optional<Module> module;
};

/// What the handle of a function or a kernel points to.
struct Entry {
  Image* image = nullptr;
  std::string name;
  int dynamic_shared_limit = -1;  ///< Negative until the program sets it.
};

struct Event {
  std::optional<u64> work;  ///< The last work queued before the event was recorded.
  std::chrono::steady_clock::time_point time;
  std::optional<u64> asked_at;
};

/// Every simulated device is this one object, with one memory.
class Device {
 public:
  Device();

  Memory memory;
  Ledger ledger;
  unsigned flags = 0;

  int count() const { return static_cast<int>(visible_.size()); }
  int current() const { return current_; }
  Status open_context(int ordinal);
  /// Makes the device the current one, and gives it a context.
  Status select(int ordinal);
  bool has_context(int ordinal) const { return contexts_.contains(ordinal); }

  Image* add_image(const void* bytes) { return &images_.emplace_back(bytes); }
  Module& module(Image& image);
  Entry* entry(Image& image, const std::string& name);
  Kernel& kernel(const Entry& entry) { return module(*entry.image).kernel(entry.name); }
  /// `values` points to each parameter. If it is null, `packed` holds them all.
  Status launch(const Entry& entry, const Shape& shape, void* const* values,
                std::vector<u8> packed = {});
  void launch_library_kernel(const std::string& name);

  Status allocate(u64& address, std::size_t bytes);
  Status release(u64 address);
  Status allocate_pinned(void*& host, std::size_t bytes);
  Status release_pinned(void* host);
  /// The direction of the copy is inferred from the addresses.
  Status copy(u64 to, u64 from, std::size_t bytes, bool asynchronous);
  Status fill(u64 to, u8 value, std::size_t bytes);

  Status wait() { return wait_for(queue_.queued()); }
  Status record(Event& event);
  Status wait(const Event& event) { return wait_for(event.work.value_or(0)); }
  Status query(Event& event);
  Status query_stream();
  Status elapsed(float& milliseconds, const Event& start, const Event& end) const;

 private:
  Status wait_for(u64 work);
  void download(u8* to, const Region& from, bool asynchronous);
  void upload(const Region& to, u8* from, bool asynchronous);

  std::vector<int> visible_;
  std::set<int> contexts_;
  int current_ = 0;
  std::minstd_rand random_;
  Queue queue_;
  Event stream_end_;
  std::list<Image> images_;
  std::map<std::pair<Image*, std::string>, Entry> entries_;
};

/// Holds the lock on the process's device for as long as it lives.
class LockedDevice {
 public:
  LockedDevice();
  Device* operator->() const { return device_; }

 private:
  std::unique_lock<std::recursive_mutex> lock_;
  Device* device_;
};

}  // namespace simulator
