#pragma once

#include <array>
#include <cstdint>
#include <filesystem>

#include "base/io/particle_arrays.hpp"
#include "base/io/shared_file.hpp"

namespace parallax::io {

using TypeCounts = std::array<std::uint64_t, kParticleTypes>;

/// The datasets that all types have. The last is optional.
inline constexpr std::array kCommonFields{
    Field{"Coordinates", 3, units::kLength}, Field{"Velocities", 3, units::kVelocity},
    Field{"Masses", 1, units::kMass}, Field{"ParticleIDs", 1, units::kNone},
    Field{"Acceleration", 3, units::kAcceleration}};

/// What a snapshot has beside positions, velocities, masses and IDs.
struct Contents {
  bool accelerations = false;
  std::vector<TypedField> fields{};
};

/// Writes a snapshot piece by piece, so that the host never holds a copy of all particles.
/// All ranks write one file together; `counts` are those of this rank.
class SnapshotWriter {
 public:
  SnapshotWriter(const std::filesystem::path& path, const SnapshotHeader& header,
                 const TypeCounts& counts, const Contents& contents, const Ranks& ranks);

  /// The piece must have just the fields of the contents.
  void append(const ParticleArrays& piece);

  /// Ends the writing, and returns where the whole file lies until `publish` gives it its name.
  std::filesystem::path close() { return file_.close(); }
  void publish() const { file_.publish(); }

 private:
  SharedFile file_;
  std::vector<TypedField> fields_;
  TypeCounts next_;  ///< The row of this rank's next particle.
};

}  // namespace parallax::io
