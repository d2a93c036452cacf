#pragma once

#include <cstdint>
#include <filesystem>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/errors.hpp"

namespace parallax {

/// The allowed values of a number.
struct Range {
  double low = -std::numeric_limits<double>::infinity();
  double high = std::numeric_limits<double>::infinity();
  bool excludes_low = false;
};

inline constexpr Range kPositive{.low = 0, .excludes_low = true};
inline constexpr Range kNotNegative{.low = 0};
inline constexpr Range kShare{0, 1};

/// A TOML file with its `--set table.key=value` overrides. A getter returns nothing for a key that
/// is absent, and throws InputError for a wrong type or a value out of range.
class Settings {
 public:
  /// Throws InputError for a key outside `known_keys`, and suggests the nearest. A caller that
  /// reads only some of the keys passes an empty list, which skips the check.
  Settings(const std::filesystem::path& file, const std::vector<std::string>& overrides,
           const std::vector<std::string_view>& known_keys);
  /// Without a file; paths are relative to the working directory.
  Settings(const std::vector<std::string>& overrides,
           const std::vector<std::string_view>& known_keys);
  ~Settings();

  [[nodiscard]] bool has(std::string_view key_or_table) const;
  [[nodiscard]] std::optional<bool> flag(std::string_view key) const;
  [[nodiscard]] std::optional<double> number(std::string_view key, Range range = {}) const;
  [[nodiscard]] std::optional<std::int64_t> integer(std::string_view key, Range range) const;

  /// A list; a single number counts as a list of one. Empty if absent.
  [[nodiscard]] std::vector<double> numbers(std::string_view key, Range range = {}) const;

  /// The position of the value in `options`.
  [[nodiscard]] std::optional<int> choice(std::string_view key,
                                          const std::vector<std::string_view>& options) const;
  [[nodiscard]] std::vector<int> choices(std::string_view key,
                                         const std::vector<std::string_view>& options) const;

  /// An override's text is returned as typed, even if it looks like a number.
  [[nodiscard]] std::optional<std::string> text(std::string_view key) const;

  /// A relative path, or `fallback`, is taken from the folder of the TOML file.
  [[nodiscard]] std::optional<std::filesystem::path> path(std::string_view key,
                                                          std::string_view fallback = {}) const;

 private:
  struct Document;
  std::unique_ptr<Document> document_;
};

template <class T>
T required(const std::optional<T>& value, std::string_view key) {
  if (!value) throw InputError("{} is required", key);
  return *value;
}

}  // namespace parallax
