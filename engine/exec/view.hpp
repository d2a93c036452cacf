#pragma once

#include <type_traits>

#include "engine/exec/kernel.hpp"

namespace parallax::exec {

class Allocation;

/// Device memory as a kernel sees it. Only device memory can make one, so it never holds a host
/// pointer. The host may pass views around, but reads through them only by `download`.
template <class T>
class View {
 public:
  View() = default;

  template <class U>
    requires std::is_same_v<const U, T>
  PARALLAX_KERNEL View(const View<U>& other) : data_(other.data_), size_(other.size_) {}

  [[nodiscard]] PARALLAX_KERNEL Index size() const { return size_; }

  PARALLAX_KERNEL T& operator[](Index i) const { return *window(i); }

  /// Elements i to i + kVectorWidth - 1. Those past the view's end may be read, and hold anything.
  [[nodiscard]] PARALLAX_KERNEL T* window(Index i) const {
    check(i >= 0 && i < size_);
    return data_ + i;
  }

  [[nodiscard]] PARALLAX_KERNEL View part(Index first, Index count) const {
    check(first >= 0 && count >= 0 && first + count <= size_);
    return {data_ + first, count};
  }

  /// The same bytes as another type.
  template <class U>
  [[nodiscard]] View<U> as() const {
    return {reinterpret_cast<U*>(data_), static_cast<Index>(size_ * sizeof(T) / sizeof(U))};
  }

  /// For the back ends and their libraries.
  [[nodiscard]] T* device_address() const { return data_; }

 private:
  template <class>
  friend class View;
  friend class Allocation;

  PARALLAX_KERNEL View(T* data, Index size) : data_(data), size_(size) {}

  PARALLAX_KERNEL static void check([[maybe_unused]] bool in_bounds) {
#if defined(PARALLAX_CHECKING)
    if (!in_bounds) __builtin_trap();
#endif
  }

  T* data_ = nullptr;
  Index size_ = 0;
};

}  // namespace parallax::exec
