#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace parallax {

/// The processes that read or write a file together. All of them must make the same calls in the
/// same order. This base class is one process that works alone.
class Ranks {
 public:
  virtual ~Ranks() = default;

  [[nodiscard]] virtual bool leads() const { return true; }
  [[nodiscard]] virtual std::uint64_t total(std::uint64_t own) const { return own; }
  [[nodiscard]] bool anywhere(bool own) const { return total(own ? 1 : 0) > 0; }

  /// Returns when all ranks have come this far.
  void meet() const { static_cast<void>(total(0)); }

  /// Replaces each value with its sum over the ranks before this one.
  virtual void add_up_before(std::span<std::uint64_t> values) const {
    for (std::uint64_t& value : values) value = 0;
  }

  /// Gives every rank the list of the one that leads.
  virtual void broadcast(std::vector<std::uint64_t>& /*values*/) const {}
};

inline const Ranks kOneProcess;

}  // namespace parallax
