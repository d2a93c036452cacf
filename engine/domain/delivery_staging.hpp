#pragma once

#include <cstddef>
#include <utility>

namespace parallax::domain {

/// Host memory for a message from or to the device. It is pinned where the back end can do that,
/// which is slow, so it returns to a pool. A copy may still be reading it then: wait for the device
/// before the host writes to it.
class Staging {
 public:
  explicit Staging(std::size_t bytes);
  Staging(Staging&& other) noexcept : block_(std::exchange(other.block_, {})) {}
  ~Staging();

  [[nodiscard]] std::byte* data() const { return block_.memory; }

  struct Block {
    std::byte* memory = nullptr;
    std::size_t bytes = 0;
  };

 private:
  Block block_;
};

}  // namespace parallax::domain
