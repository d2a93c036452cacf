#pragma once

#include <cstdint>

#include "engine/exec/scan.hpp"
#include "engine/particles/fields.hpp"

// The records of some particle types lie side by side, in the particles' order. A particle's row is
// the number of particles before it that have one.
namespace parallax {

/// Some of the particles, in increasing order: those in `list`, or all if it is empty.
struct Selection {
  exec::View<const LocalIndex> list;
  Index count = 0;

  static Selection all(Index count) { return {{}, count}; }
  static Selection of(const exec::Buffer<LocalIndex>& list) { return {list.view(), list.size()}; }

  PARALLAX_KERNEL LocalIndex operator[](Index j) const {
    return list.size() == 0 ? static_cast<LocalIndex>(j) : list[j];
  }
};

/// For `exec::select`: the particles of one type among some.
template <int kType>
struct PickType {
  static constexpr const char* kName = "pick by type";
  Selection among;
  exec::View<const std::uint8_t> type;

  PARALLAX_KERNEL LocalIndex operator()(Index j) const {
    return type[among[j]] == kType ? among[j] : exec::kNotChosen;
  }
};

/// Maps particles to rows, in a kernel.
struct RowMap {
  static constexpr int kBlock = 32;

  /// For each block of particles a mask of those with a row, and then for each block the number of
  /// rows before it. Empty if all particles have a row.
  exec::View<const std::uint32_t> words;

  [[nodiscard]] PARALLAX_KERNEL std::uint32_t mask(Index block) const {
    return words.size() == 0 ? ~0U : words[block];
  }
  [[nodiscard]] PARALLAX_KERNEL bool has(Index i) const {
    return (mask(i >> 5) >> (i & 31) & 1) != 0;
  }

  /// The number of rows before particle i, which may be one past the last.
  PARALLAX_KERNEL LocalIndex operator()(Index i) const {
    if (words.size() == 0) return static_cast<LocalIndex>(i);
    return static_cast<LocalIndex>(words[(words.size() >> 1) + (i >> 5)]) +
           exec::count_bits(words[i >> 5] & ((1U << (i & 31)) - 1));
  }
};

/// Records by particle, in a kernel. Each use of [] looks the row up, so keep a reference, or the
/// row. Empty in a run that lacks the record.
template <class T>
struct Records {
  RowMap row;
  exec::View<T> by_row;

  [[nodiscard]] PARALLAX_KERNEL bool empty() const { return by_row.size() == 0; }
  [[nodiscard]] PARALLAX_KERNEL bool has(Index i) const { return !empty() && row.has(i); }

  /// The particle must have one.
  PARALLAX_KERNEL T& operator[](Index i) const { return by_row[row(i)]; }

  [[nodiscard]] Records<const T> read_only() const { return {row, by_row}; }
};

/// One float of a record, by row, for a module that does not know the record's type. It is empty in
/// a run that lacks the record.
struct FloatMember {
  exec::View<const float> values;
  int stride = 0;

  [[nodiscard]] PARALLAX_KERNEL bool is_positive(LocalIndex row) const {
    return stride != 0 && values[Index{row} * stride] > 0;
  }
};

/// Holds a `RowMap`.
class RowIndex {
 public:
  static constexpr Index kUnknown = -1;

  /// Gives each of so many particles a row.
  explicit RowIndex(Index particles = 0) : particles_(particles), rows_(particles) {}

  /// Gives a row to each particle of the chosen types, except that the first `kept` particles have
  /// one if they have one in `old`. Knowing the number of rows spares a GPU a wait.
  RowIndex(exec::View<const std::uint8_t> type, TypeSet chosen, Index rows = kUnknown,
           RowMap old = {}, Index kept = 0);

  [[nodiscard]] Index rows() const { return rows_; }
  [[nodiscard]] bool has_all() const { return rows_ == particles_; }
  [[nodiscard]] RowMap map() const { return {words_.view()}; }

  /// For particles that are copies of the `originals`: sets, for each row, the row that its
  /// original has in `old`, or -1 if that has none.
  void find_sources(Selection originals, RowMap old, exec::View<LocalIndex> sources) const;

 private:
  exec::Buffer<std::uint32_t> words_;
  Index particles_, rows_;
};

}  // namespace parallax
