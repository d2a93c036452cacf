#pragma once

#include <array>
#include <cstddef>
#include <vector>

namespace parallax::suites::compare {

/// Slabs along the longest side of a periodic box, or shells of equal counts in an open system.
/// A particle is shared between the two nearest, so that no sum jumps when it crosses an edge.
class Slabs {
 public:
  static constexpr std::size_t kCount = 16;

  /// The box is zero for an open system. All values must be finite.
  Slabs(const std::array<double, 3>& box, const std::vector<double>& places,
        const std::vector<double>& masses);

  void add(std::size_t particle, double value, std::vector<double>& sums) const {
    const auto lower = static_cast<std::size_t>(places_[particle]);
    const double upper_share = places_[particle] - static_cast<double>(lower);
    sums[lower % kCount] += (1 - upper_share) * value;
    sums[(lower + 1) % kCount] += upper_share * value;
  }

 private:
  std::vector<double> places_;  ///< In slabs, from the middle of the first.
};

}  // namespace parallax::suites::compare
