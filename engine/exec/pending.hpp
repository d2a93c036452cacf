#pragma once

#include <cstring>
#include <memory>
#include <vector>

#include "engine/exec/view.hpp"

namespace parallax::exec {

/// A strip of device memory in which kernels leave small results. One download fetches all that
/// have gathered, so the host waits once for any number of them.
namespace mailbox {

struct Download {
  Index first;
  std::vector<std::byte> bytes;  ///< Empty until it has been made.
};

struct Slot {
  View<std::byte> on_device;
  Index offset = 0;
  std::shared_ptr<const Download> download;
};

Slot reserve(Index bytes);
const std::byte* read(const Slot& slot);

}  // namespace mailbox

/// A value that the host has asked for, and need not wait for yet.
template <class T>
class Pending {
 public:
  Pending() = default;
  explicit Pending(const T& known) : known_(known) {}

  /// Calls queue(View<T>), which must launch what writes the value there. Its bytes start as zeros.
  template <class Queue>
  static Pending from(const Queue& queue) {
    Pending pending;
    pending.slot_ = mailbox::reserve(sizeof(T));
    queue(pending.slot_.on_device.template as<T>());
    return pending;
  }

  /// Waits, unless the value has come along with another.
  [[nodiscard]] T get() const {
    T value = known_;
    if (slot_.download) std::memcpy(static_cast<void*>(&value), mailbox::read(slot_), sizeof value);
    return value;
  }

  /// The first member of the value.
  template <class Member>
  [[nodiscard]] Pending<Member> leading() const {
    Pending<Member> member;
    member.slot_ = slot_;
    std::memcpy(&member.known_, &known_, sizeof(Member));
    return member;
  }

 private:
  template <class>
  friend class Pending;

  T known_{};
  mailbox::Slot slot_;
};

template <class T>
T sum_of(const std::vector<Pending<T>>& values) {
  T sum{};
  for (const Pending<T>& value : values) sum += value.get();
  return sum;
}

/// A number that may be known to the device alone.
struct Count {
  Index most;  ///< The number itself, if the host knows it.
  View<const LocalIndex> on_device{};

  [[nodiscard]] PARALLAX_KERNEL Index get() const {
    if (!kWarps || on_device.size() == 0) return most;
#if !defined(__CUDA_ARCH__)
    __builtin_trap();  // The host cannot read it.
#endif
    return on_device[0];
  }
};

}  // namespace parallax::exec
