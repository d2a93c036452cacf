#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <vector>

#include "base/cosmological_parameters.hpp"
#include "base/units.hpp"
#include "engine/io/baryon_fields.hpp"
#include "engine/io/unread_blocks.hpp"

namespace parallax::io {

struct SnapshotHeader {
  double time = 0;              ///< The scale factor in a cosmological file.
  std::array<double, 3> box{};  ///< Zero where the file gives none.
  std::optional<CosmologicalParameters> cosmology;
  std::optional<UnitSystem> units;       ///< Empty where the file does not say.
  bool code_units = false;               ///< The file says that G = 1.
  std::optional<double> omega_lambda{};  ///< As read; a cosmology that is written is flat.
  std::vector<double> softening{};       ///< By type, of the Parallax run that wrote the file.
};

/// Particles on the host in GADGET's conventions, and in the units of their file.
struct ParticleArrays {
  std::vector<std::array<double, 3>> coordinates;
  std::vector<std::array<float, 3>> velocities;
  std::vector<std::array<float, 3>> accelerations;  ///< Empty where the file has none.
  std::vector<float> masses;
  std::vector<std::uint64_t> ids;
  std::vector<std::uint8_t> types;

  // Of the type-0 particles, in order, where the file has them.
  std::vector<float> gas_energies{};
  std::vector<std::array<float, 3>> gas_fields{};
  std::vector<float> gas_densities{}, gas_supports{}, gas_field_divergences{};

  BaryonArrays baryons{};

  [[nodiscard]] std::size_t size() const { return ids.size(); }
};

struct ParticleSet {
  SnapshotHeader header;
  ParticleArrays particles;
  std::vector<std::filesystem::path> files;  ///< The files that were read.
  std::vector<UnreadBlocks> unread{};        ///< Of each binary one, with Needs::kComparison.
};

/// With kMassesAndPositions, a file without velocities is read, and they stay empty. Only
/// kBaryons reads the fields of subgrid physics, whose names other codes give to other shapes.
/// kComparison is kMassesAndPositions with the densities and smoothing lengths of a binary file,
/// and the places of its other blocks.
enum class Needs : std::uint8_t { kPhaseSpace, kMassesAndPositions, kBaryons, kComparison };

/// Reads a GADGET file in format 1, 2 or HDF5, or the set that `path` names, in file order; on
/// several ranks, each reads a part. Throws InputError for a missing or damaged file, a missing
/// field, a non-finite value or a duplicate ID.
ParticleSet read_snapshot(const std::filesystem::path& path, Needs needs = Needs::kPhaseSpace);

/// Writes one file, in engine units unless `header.code_units` is set. It appears under its name
/// only when it is whole.
void write_snapshot(const std::filesystem::path& path, const SnapshotHeader& header,
                    const ParticleArrays& particles);

}  // namespace parallax::io
