#pragma once

#include <cstdint>
#include <limits>
#include <memory>
#include <vector>

#include "engine/particles/frame.hpp"
#include "engine/particles/rows.hpp"

namespace parallax {

/// Leaves room for the windows that kernels read past the end.
inline constexpr Index kMostLocalParticles = std::numeric_limits<LocalIndex>::max() - 1024;

/// The records that one set of particle types has. They share their rows.
struct RecordTable {
  struct Array {
    const Fields::Record* record;
    exec::Buffer<std::uint32_t> words{};
  };

  TypeSet types;
  RowIndex index{};
  std::vector<Array> arrays{};
  bool has_spare_rows = false;  ///< Of particles that have changed to another type.
};

/// This rank's particles, on the device.
///
/// Positions refer to the last drift. A particle is at `position + velocity * D` when the drift
/// factor since then is D, and a kick moves `position` so that this stays true.
struct Particles {
  Frame frame{};
  exec::Buffer<Position> position;
  exec::Buffer<Vec3f> velocity;  ///< a^2 dx/dt.
  exec::Buffer<float> mass;
  exec::Buffer<std::uint64_t> id;
  exec::Buffer<std::uint8_t> type;
  exec::Buffer<std::uint8_t> bin;          ///< The step is the longest step over 2^bin.
  exec::Buffer<Vec3f> short_acceleration;  ///< Comoving, as is the next.
  exec::Buffer<Vec3f> mesh_acceleration;
  exec::Buffer<float> work;  ///< The interactions of the last update; only on several ranks.

  std::shared_ptr<const Fields> fields;  ///< Null for points that have no records.
  std::vector<RecordTable> tables;

  [[nodiscard]] Index size() const { return position.size(); }

  /// Makes the fields that only a run needs, as they are before its first step.
  void clear_forces() {
    bin.reset(size());
    exec::fill(bin.view(), 0);
    for (auto* acceleration : {&short_acceleration, &mesh_acceleration}) {
      acceleration->reset(size());
      exec::fill(acceleration->view(), {});
    }
  }

  /// Gives each particle the records of its type, filled with zeros.
  void add_records(std::shared_ptr<const Fields> declared);

  template <class Record>
  [[nodiscard]] Records<Record> view() {
    const auto [row, words] = words_of(record_id<Record>());
    return {row, words.template as<Record>()};
  }
  template <class Record>
  [[nodiscard]] Records<const Record> view() const {
    return const_cast<Particles&>(*this).view<Record>().read_only();
  }

  /// By its name in dumps. Its rows are those of any record of the same types.
  [[nodiscard]] FloatMember member(std::string_view name) const;

  /// Moves the particle at order[i] to i, and drops those that `order` does not name.
  void reorder(exec::View<const LocalIndex> order);

  /// Appends a particle of `new_type` for each of the originals. It is a copy, but for the records
  /// that its original lacks, which are zero.
  void append_copies(exec::View<const LocalIndex> originals, std::uint8_t new_type);

  /// Must follow a kernel that has changed types in this way. Those particles gain the records of
  /// their new type, filled with zeros, which ends all views of such records. They keep the rows of
  /// their old type until the next `reorder`, so views of those stay good.
  void note_type_change(int from, int to);

  /// The one list of the arrays that all types have. An analysis leaves some empty.
  template <class Visitor>
  void for_each_column(const Visitor& visit) {
    visit("position", position);
    visit("velocity", velocity);
    visit("mass", mass);
    visit("id", id);
    visit("type", type);
    visit("bin", bin);
    visit("short_acceleration", short_acceleration);
    visit("mesh_acceleration", mesh_acceleration);
    visit("work", work);
  }

 private:
  Records<std::uint32_t> words_of(RecordId id);
};

}  // namespace parallax
