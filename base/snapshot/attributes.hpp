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
  bool bookkeeping = false;  ///< The latter.
};

/// By "GROUP/NAME" in a file, and by name on a dataset. A binary header has its names of HDF5.
/// To ask for a value marks it as understood.
struct Attributes {
  std::map<std::string, Attribute> all;

  [[nodiscard]] bool has(const std::string& name) const { return all.contains(name); }

  /// Empty if absent. Text that spells a number counts. Throws InputError for other text, and for
  /// a value that is not finite.
  std::vector<double> numbers(const std::string& name);
  std::optional<double> number(const std::string& name);

  /// Writers put zero for what they do not know.
  std::optional<double> positive(const std::string& name);

  [[nodiscard]] std::string text(const std::string& name) const;

  /// For bookkeeping, which says nothing about the particles.
  void ignore(std::initializer_list<const char*> names);
};

}  // namespace parallax::snapshot
