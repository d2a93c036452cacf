#pragma once

#include <vector>

#include "engine/tree/search.hpp"
#include "engine/tree/tree.hpp"

namespace parallax::halos {

/// Independent sets of point masses, each with offsets from an origin of its own.
struct PointSets {
  std::vector<Vec3f> offset;
  std::vector<float> mass;
  std::vector<LocalIndex> starts{0};  ///< Set s has the points starts[s] to starts[s + 1] - 1.

  void end_set() { starts.push_back(static_cast<LocalIndex>(mass.size())); }
};

/// A point's density, and the two nearest of its neighbours that are denser, or tree::kNone.
struct Slope {
  float density;
  LocalIndex uphill[2];
};

/// One tree over many sets, so that a launch serves them all. Results are in the points' order.
class Forest {
 public:
  explicit Forest(const PointSets& sets);

  /// The sum of m / sqrt(r^2 + softening^2) over the other points of each point's set.
  [[nodiscard]] std::vector<float> depths(double softening) const;

  /// The densities are comparable only within one set.
  [[nodiscard]] std::vector<Slope> slopes() const;

  /// A set, which has been scaled to fill the frame.
  struct Plot {
    tree::Span span;
    float width;
  };

 private:
  Particles points_;  ///< Each ID is the position in the input.
  exec::Buffer<Plot> plots_;
  exec::Buffer<LocalIndex> plot_of_;
  tree::Tree tree_;
};

}  // namespace parallax::halos
