#pragma once

#include <string>
#include <vector>

#include "base/archive.hpp"
#include "engine/particles/particles.hpp"

// Outside the device, records are seen as entries, which have a row for every particle. So a
// checkpoint can be shared out among any ranks, and a hash does not depend on how rows are kept.
namespace parallax {

/// A number of particles whose entries take little room.
inline constexpr Index kEntryPiece = 1 << 15;

/// Copies the records of the particles from `first` on into `rows`, as far as that reaches.
void read_entry(const Particles& particles, const Fields::Entry& entry, Index first,
                exec::View<std::uint32_t> rows);

/// The entries of some consecutive particles, on the host.
class HostRecords {
 public:
  HostRecords(const Particles& particles, Index first, Index count);

  /// Gives the records back to the same particles.
  void upload(Particles& particles) const;

  /// The first of the particles. Its `number` moves it to the others.
  [[nodiscard]] HostParticle cursor();

 private:
  const Fields& fields_;
  Index first_;
  std::vector<std::vector<std::byte>> entries_;
};

/// Saves or loads all columns and records, under names that begin with `prefix`. The particles must
/// have their `fields`.
void exchange_columns_and_records(Archive& archive, const std::string& prefix,
                                  Particles& particles);

}  // namespace parallax
