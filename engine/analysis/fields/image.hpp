#pragma once

#include <array>
#include <vector>

#include "engine/particles/particles.hpp"

namespace parallax::fields {

/// A view along an axis. Columns run along (axis + 1) % 3, and rows along (axis + 2) % 3.
struct Image {
  int columns = 0, rows = 0;
  std::array<double, 2> origin{}, size{};  ///< Pixel (0, 0) starts at the origin.
  std::vector<float> column_density;       ///< Comoving, at [row * columns + column].
};

/// Shows all of a periodic frame, and of an open one a region with at least 99% of the mass.
/// `pixels` lie along the longer side. Throws InputError for an axis or a number out of range.
Image project(const Particles& particles, int axis, int pixels);

}  // namespace parallax::fields
