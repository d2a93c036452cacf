#pragma once

#include <cstddef>
#include <utility>

#include "engine/exec/view.hpp"

namespace parallax::exec {

/// Owns uninitialised device memory, with room behind it for `View::window`.
class Allocation {
 public:
  Allocation() = default;
  explicit Allocation(Index bytes);
  Allocation(Allocation&& other) noexcept : bytes_(std::exchange(other.bytes_, {})) {}
  Allocation& operator=(Allocation&& other) noexcept {
    std::swap(bytes_, other.bytes_);
    return *this;
  }
  ~Allocation();

  [[nodiscard]] View<std::byte> bytes() const { return bytes_; }

 private:
  View<std::byte> bytes_;
};

/// Memory from a shared stack, so that stages reuse each other's work space and a step allocates
/// nothing. Leases must end in the reverse order of their start.
class Lease {
 public:
  explicit Lease(Index bytes);
  Lease(const Lease&) = delete;
  Lease& operator=(const Lease&) = delete;
  ~Lease();

  /// The bytes that can be leased without growing the stack.
  static Index spare();

  [[nodiscard]] View<std::byte> bytes() const { return bytes_; }

 private:
  Index start_;
  Allocation overflow_;
  View<std::byte> bytes_;
};

}  // namespace parallax::exec
