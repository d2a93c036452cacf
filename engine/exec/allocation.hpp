#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include "engine/exec/view.hpp"

namespace parallax::exec {

/// Owns uninitialised device memory, with room behind it for `View::window`.
class Allocation {
 public:
  Allocation() = default;
  explicit Allocation(Index bytes);
  Allocation(Allocation&& other) noexcept { *this = std::move(other); }
  Allocation& operator=(Allocation&& other) noexcept {
    std::swap(bytes_, other.bytes_);
    std::swap(home_, other.home_);
    return *this;
  }
  ~Allocation();

  [[nodiscard]] View<std::byte> bytes() const { return bytes_; }

 private:
  enum class Home : std::uint8_t { kPool, kStack, kPoolForLackOfRoom };

  View<std::byte> bytes_;
  Home home_ = Home::kPool;
};

/// Whether this is a CPU's memory and holds only zeros. Its pages then go back to the system, and
/// cost nothing until they are written.
bool rest_if_zero(View<std::byte> bytes);

/// While one exists, allocations lodge at the far end of the scratch stack. That is for state which
/// is released before the stages that need the whole stack, so that both cost their memory once.
/// The room comes back when the last lodger has gone. Only where `kLodges` holds.
class Lodging {
 public:
  Lodging();
  Lodging(const Lodging&) = delete;
  Lodging& operator=(const Lodging&) = delete;
  ~Lodging();
};

/// Lodgers hold the stack in place, so leases that outgrow it go to the allocator for a while. On a
/// device that would cost waits.
inline constexpr bool kLodges = !kOffloads;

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
