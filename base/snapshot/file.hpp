#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/snapshot/attributes.hpp"
#include "base/snapshot/header.hpp"
#include "base/snapshot/share.hpp"

namespace parallax::snapshot {

/// A generous limit on the number of particle types: SWIFT has seven.
inline constexpr int kMostTypes = 64;

/// The "type" of an array whose rows are not particles.
inline constexpr int kNoType = -1;

/// How one value is stored.
struct Number {
  enum Kind : std::uint8_t { kReal, kSigned, kUnsigned, kBytes } kind = kReal;
  int bytes = 4;

  bool operator==(const Number&) const = default;
};

/// Whose values a binary block holds, and in what form.
struct Layout {
  std::set<int> types;
  std::size_t columns = 1;
  Number number{};
};

/// By a block's label, or by "Extra-N" for the Nth record that nothing else names.
using Layouts = std::map<std::string, Layout>;

/// A dataset, the part of a block that belongs to one type, or an entry of the mass table.
struct Array {
  std::string name;    ///< GADGET-4's, if it is a usual field.
  std::string source;  ///< The dataset's path, or the block's label. Empty for the table's entry.
  int type = kNoType;
  std::uint64_t rows = 0;
  std::size_t columns = 1;
  Number number{};
  std::uint64_t offset = 0;  ///< In a binary file.
  Attributes attributes{};
  std::optional<Unit> unit{};  ///< Set if it differs from the file's conventions.
  bool unit_unknown = false;   ///< It is a usual field, but its usual unit does not apply.
  bool logarithm = false;      ///< The file stores log10, which is undone on reading.
  bool bookkeeping = false;    ///< Such as an index of the file.
  double table_mass = 0;       ///< If not zero, all values must equal it.
  std::string fault{};         ///< Why it cannot be read, if that is known already.

  /// Whether it holds counts or labels, which rounding cannot change. Fixed-point positions do not.
  [[nodiscard]] bool integral() const {
    return (number.kind == Number::kSigned || number.kind == Number::kUnsigned) && !unit;
  }
};

/// One file of a snapshot: what it says of itself, and where its values lie.
struct File {
  std::filesystem::path path;
  bool binary = false, swapped = false;
  Attributes attributes{};
  std::set<std::string> groups{};
  std::vector<Array> arrays{};

  Header header{};
  int files_in_set = 1;
  std::vector<std::uint64_t> counts{};  ///< By type.
  std::vector<std::uint64_t> totals{};  ///< By type, over the set; all zero if not written.
  bool omits_types = false;             ///< The totals may count types that no file holds.

  [[nodiscard]] const Array* find(int type, const std::string& name) const {
    for (const Array& array : arrays) {
      if (array.type == type && array.name == name) return &array;
    }
    return nullptr;
  }
};

/// Reads all but the values, in the dialect that the file shows. Throws InputError.
File open_file(const std::filesystem::path& path, const Layouts& layouts = {});

/// T is double or float; std::uint64_t for whole numbers, of which signed ones keep their bits; or
/// std::byte for the bytes as stored. Throws InputError for whatever cannot be read.
template <class T>
void read(const File& file, const Array& array, Rows rows, T* values);

}  // namespace parallax::snapshot
