#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/cosmological_parameters.hpp"
#include "base/io/baryon_fields.hpp"
#include "base/ranks.hpp"
#include "base/units.hpp"

namespace parallax::snapshot {
class Snapshot;
}

// Particles in memory, as the engine takes them from a snapshot and gives them to one.
namespace parallax::io {

struct SnapshotHeader {
  double time = 0;              ///< The scale factor in a cosmological file.
  std::array<double, 3> box{};  ///< Zero where the file gives none.
  std::optional<CosmologicalParameters> cosmology;
  std::optional<UnitSystem> units;  ///< Empty where the file does not say.
  bool code_units = false;          ///< The file says that G = 1.
  std::vector<double> softening{};  ///< By type, of the Parallax run that wrote the file.
  std::optional<bool> periodic{};
  std::optional<double> gamma{};
  std::optional<double>
      unit_h{};  ///< The h in the units, which only a cosmology would state otherwise.
};

/// The datasets of gas for which `ParticleArrays` has members.
inline constexpr std::array kGasFields{
    Field{"InternalEnergy", 1, units::kEnergyPerMass}, Field{"Density", 1, units::kDensity},
    Field{"SmoothingLength", 1, units::kLength}, Field{"MagneticField", 3, units::kGauss},
    Field{"MagneticDivergence", 1, units::kGaussPerLength}};

/// The rows of one type's particles, in their order.
struct FieldValues : TypedField {
  std::vector<float> values{};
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
  bool entropies = false;  ///< `gas_energies` holds P / rho^gamma, of the physical density.
  std::vector<FieldValues> others{};  ///< Any datasets that a caller names.

  [[nodiscard]] std::size_t size() const { return ids.size(); }

  /// A dataset of one type, whether it is among `others` or has a member. Empty if there is none.
  [[nodiscard]] std::span<const float> values(int type, std::string_view name) const;
};

struct ParticleSet {
  SnapshotHeader header;
  ParticleArrays particles;
  std::vector<std::filesystem::path> files;  ///< The files that were read.
};

enum class Need : std::uint8_t { kNot, kIfThere, kAlways };

/// The fields to read beside positions and masses. A fault in any other is no obstacle.
struct Needs {
  Need velocities = Need::kAlways;
  Need ids = Need::kIfThere;  ///< Without them, the particles are numbered from 1.
  bool energies = true, magnetic_fields = true, accelerations = true;
  bool baryons = false;      ///< Those of subgrid physics.
  bool elements = true;      ///< Among those, ElementMassFractions.
  bool gas_results = false;  ///< Densities, smoothing lengths and the field's divergence.

  bool engine_units = false;  ///< The particles, though not the header, and unless G = 1 there.

  std::vector<TypedField> others{};  ///< Those without a member are read as they are stored.

  [[nodiscard]] bool wants(int type, const std::string& field) const;
};

/// Whether `ParticleArrays` keeps this dataset elsewhere than in `others`.
bool has_member(int type, std::string_view name);

/// Whether the engine has a place for particles of this type: it is below 6, and has positions.
bool is_usable(const snapshot::Snapshot& snapshot, int type);

/// Those of one share, in file order, with whatever of the optional fields each file has.
ParticleArrays read_share(const snapshot::Snapshot& snapshot, const Needs& needs);

/// On all ranks together, each with its share. Throws InputError for a missing or damaged field,
/// and for a value that is not finite.
ParticleSet read_particles(const snapshot::Snapshot& snapshot, const Needs& needs,
                           const Ranks& ranks);

/// An ID that two of them have.
std::optional<std::uint64_t> repeated_id(std::vector<std::uint64_t> ids);

/// Throws InputError, with the file's name, if there is a repeated ID.
void require_no_twin(const ParticleSet& set, std::optional<std::uint64_t> twin);

/// All that in one process, for a snapshot of any dialect whose header needs nothing added.
ParticleSet read_snapshot(const std::filesystem::path& path, const Needs& needs = {});

/// Writes one file, in engine units unless `header.code_units` is set. It appears under its name
/// only when it is whole.
void write_snapshot(const std::filesystem::path& path, const SnapshotHeader& header,
                    const ParticleArrays& particles);

}  // namespace parallax::io
