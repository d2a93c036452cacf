#pragma once

#include <span>
#include <type_traits>
#include <vector>

#include "engine/exec/allocation.hpp"
#include "engine/exec/device.hpp"
#include "engine/exec/launch.hpp"
#include "engine/exec/view.hpp"

namespace parallax::exec {

/// These two count the bytes that cross between host and device.
template <class T>
void upload(std::type_identity_t<std::span<const T>> from, View<T> to) {
  if (from.empty()) return;
  raw::copy_to_device(to.part(0, std::ssize(from)).device_address(), from.data(),
                      from.size_bytes());
  if (kOffloads) counters().bytes_to_device += static_cast<Index>(from.size_bytes());
}

template <class T>
std::vector<std::remove_const_t<T>> download(View<T> from) {
  std::vector<std::remove_const_t<T>> values(from.size());
  if (values.empty()) return values;
  raw::copy_to_host(values.data(), from.device_address(), values.size() * sizeof(T));
  if (kOffloads) counters().bytes_from_device += static_cast<Index>(values.size() * sizeof(T));
  return values;
}

template <class T>
struct Fill {
  static constexpr const char* kName = "fill";
  View<T> values;
  T value;
  PARALLAX_KERNEL void operator()(Index i) const { values[i] = value; }
};

template <class T>
struct Copy {
  static constexpr const char* kName = "copy";
  View<const T> from;
  View<T> to;
  PARALLAX_KERNEL void operator()(Index i) const { to[i] = from[i]; }
};

template <class T>
void fill(View<T> values, std::type_identity_t<T> value) {
  launch(values.size(), Fill<T>{values, value});
}

template <class T>
void copy(std::type_identity_t<View<const T>> from, View<T> to) {
  launch(from.size(), Copy<T>{from, to});
}

/// Between views that do not overlap, at the speed of the memory.
inline void copy_bytes(View<const std::byte> from, View<std::byte> to) {
  if (from.size() > 0)
    raw::copy_on_device(to.part(0, from.size()).device_address(), from.device_address(),
                        from.size());
}

/// An array on the device. New elements are uninitialised.
template <class T>
class Buffer {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  Buffer() = default;
  explicit Buffer(Index size) : memory_(size * Index{sizeof(T)}), size_(size) {}
  explicit Buffer(const std::vector<T>& values) : Buffer(std::ssize(values)) {
    upload<T>(values, view());
  }

  [[nodiscard]] Index size() const { return size_; }
  [[nodiscard]] View<T> view() { return storage().part(0, size_); }
  [[nodiscard]] View<const T> view() const { return storage().part(0, size_); }

  [[nodiscard]] Buffer clone() const {
    Buffer twin(size_);
    copy<T>(view(), twin.view());
    return twin;
  }

  /// Keeps the elements that remain.
  void resize(Index size) {
    if (size > storage().size()) {
      Buffer larger(size_ == 0 ? size : size + size / 8);
      copy<T>(view(), larger.view());
      memory_ = std::move(larger.memory_);
    }
    size_ = size;
  }

  /// Gives back room that is far beyond the size.
  void trim() {
    if (storage().size() > size_ + size_ / 2) *this = clone();
  }

  /// Keeps none, and so needs no second copy while it grows.
  void reset(Index size) {
    if (size > storage().size()) {
      const Index room = storage().size() == 0 ? size : size + size / 8;
      memory_ = {};
      memory_ = Allocation(room * Index{sizeof(T)});
    }
    size_ = size;
  }

 private:
  [[nodiscard]] View<T> storage() const { return memory_.bytes().as<T>(); }

  Allocation memory_;
  Index size_ = 0;
};

/// A temporary array on the device, for local variables.
template <class T>
class Scratch {
 public:
  explicit Scratch(Index size) : lease_(size * Index{sizeof(T)}), size_(size) {}
  [[nodiscard]] View<T> view() const { return lease_.bytes().as<T>().part(0, size_); }

  void shrink(Index size) { size_ = size; }

 private:
  Lease lease_;
  Index size_;
};

}  // namespace parallax::exec
