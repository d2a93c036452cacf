#pragma once

#include <initializer_list>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace parallax::snapshot {

struct Attribute {
  std::vector<double> numbers{};
  std::string text{};
  bool understood = false;   ///< A dialect has taken its meaning, or knows that it has none.
  bool bookkeeping = false;  ///< It is known to say nothing about the particles.
};

/// Attributes by "GROUP/NAME" in a file, and by name on a dataset. The fields of a binary header go
/// by their HDF5 names. Asking for a value marks it as understood.
struct Attributes {
  std::map<std::string, Attribute> all;

  [[nodiscard]] bool has(const std::string& name) const { return all.contains(name); }

  /// Empty if absent. Text that spells a number counts. Throws InputError for other text, and for
  /// a value that is not finite.
  std::vector<double> numbers(const std::string& name);
  std::optional<double> number(const std::string& name);

  /// Empty unless the value is positive, since writers put zero for what they do not know.
  std::optional<double> positive(const std::string& name);

  [[nodiscard]] std::string text(const std::string& name) const;

  /// Marks attributes as bookkeeping, which says nothing about the particles.
  void ignore(std::initializer_list<const char*> names);
};

}  // namespace parallax::snapshot
