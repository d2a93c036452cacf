#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>

namespace parallax {

/// Named arrays of bytes, being saved or loaded. A class lists its state once, in a function
/// `exchange(Archive&)` that serves both directions.
class Archive {
 public:
  virtual ~Archive() = default;

  [[nodiscard]] virtual bool loading() const = 0;

  /// False when loading what another number of ranks has saved. Entries whose name starts with
  /// kParticlePrefix are then shared out anew, and all others are those of rank 0.
  [[nodiscard]] virtual bool same_ranks() const { return true; }
  static constexpr std::string_view kParticlePrefix = "particles.";

  /// When loading: whether there is this entry, which only some runs save.
  [[nodiscard]] virtual bool has(const std::string& /*name*/) const { return false; }

  /// Starts an entry. Returns its size in bytes: the given one, or when loading the stored one.
  virtual std::size_t begin(const std::string& name, std::size_t bytes) = 0;

  /// Writes or reads a part of an entry.
  virtual void part(const std::string& name, std::size_t offset, std::span<std::byte> bytes) = 0;

  template <class T>
    requires std::is_trivially_copyable_v<T>
  void value(const std::string& name, T& value) {
    begin(name, sizeof value);
    part(name, 0, std::as_writable_bytes(std::span(&value, 1)));
  }

  /// Saves or loads a vector or a string.
  template <class List>
  void list(const std::string& name, List& values) {
    constexpr std::size_t kSize = sizeof(typename List::value_type);
    values.resize(begin(name, values.size() * kSize) / kSize);
    if (!values.empty()) part(name, 0, std::as_writable_bytes(std::span(values)));
  }
};

}  // namespace parallax
