#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <vector>

// A small summary of a snapshot of any size. It is made in pieces, so its memory is bounded.
namespace parallax::suites::scaling {

inline constexpr std::size_t kSampleSize = 2000;
inline constexpr std::uint64_t kPieceSize = 1 << 22;

struct SampledParticle {
  std::uint64_t id;
  int type;
  std::array<double, 3> position, velocity, acceleration;
};

struct Digest {
  std::uint64_t particles = 0;
  std::uint64_t ids = 0;                ///< A sum of hashes, which ignores the particles' order.
  std::uint64_t state = 0;              ///< The same, over IDs, positions and velocities.
  std::vector<SampledParticle> sample;  ///< Those whose IDs hash lowest, in that order.
};

Digest digest_snapshot(const std::filesystem::path& snapshot, std::uint64_t piece = kPieceSize);

/// The force law of a run, in the units of its snapshots.
struct ForceLaw {
  double constant;                ///< G, and with expansion G / a².
  std::vector<double> softening;  ///< By type.
  std::optional<std::array<double, 3>> period;
};

/// Replaces the sample's accelerations by Ewald sums, or direct sums in an open system.
void sum_true_forces(const std::filesystem::path& snapshot, const ForceLaw& law,
                     std::vector<SampledParticle>& sample, std::uint64_t piece = kPieceSize);

}  // namespace parallax::suites::scaling
