#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "engine/exec/kernel.hpp"

namespace parallax::domain {

/// Ranks wait for each other in every step, so the work of each level of steps must be balanced by
/// itself. The last of these levels stands for all deeper ones too.
inline constexpr int kWeighedLevels = 8;

/// One origin cannot suit many pieces, and the search takes longer with each.
inline constexpr int kMostRanksForOrigin = 16;

/// A stretch of the curve, from its key to the next sample's.
struct Sample {
  std::uint64_t key;
  double work;
  double particles;
  /// Of the work, what the steps of each level take. The rest is that of the sort and the mesh.
  std::array<float, kWeighedLevels> by_level{};
};

/// Of several pieces, the most that any has of each kind of work.
struct Peaks {
  std::array<double, kWeighedLevels + 1> work{};

  static Peaks of(const Sample& piece);
  void merge(const Peaks& other);

  /// How long a longest step takes, in units of work.
  [[nodiscard]] double duration() const;
};

/// The curve ends beside its start in a periodic box, so it may be opened anywhere. This is how far
/// a key lies behind the `origin` at which it is.
PARALLAX_KERNEL std::uint64_t behind(std::uint64_t origin, std::uint64_t key) {
  return (key - origin) & (~std::uint64_t{0} >> 1);
}

/// With their keys counted from `origin`, and those that now come first moved to the front.
std::vector<Sample> seen_from(std::uint64_t origin, std::vector<Sample> samples);

/// The origin from which pieces of equal work have the shortest `Peaks::duration`. A distant origin
/// must repay the particles that it moves, so it is zero if there is little to gain.
std::uint64_t best_origin(std::vector<Sample> samples, int ranks);

/// The first key of each rank's piece, such that the busiest rank has the least work, and none has
/// over `most_particles` times the mean number. A rank may get nothing.
std::vector<std::uint64_t> partition(std::vector<Sample> samples, int ranks, double most_particles);

Sample sum_of(const std::vector<Sample>& samples);

/// Joins neighbouring samples into between `count` and twice as many, of like work and size.
std::vector<Sample> coarsened(const std::vector<Sample>& samples, int count);

}  // namespace parallax::domain
