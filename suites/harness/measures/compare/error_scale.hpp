#pragma once

#include "suites/harness/measures/compare/pairing.hpp"

// What the difference of two values is divided by. docs/reference/compare.md gives the reasons.
namespace parallax::suites::compare {

/// A field of reals in both snapshots, in one unit, with a row for each pair of particles.
struct PairedValues {
  std::size_t columns;
  std::vector<double> a, b;
  bool single;  ///< One side has no more digits than a float.

  [[nodiscard]] std::size_t rows() const { return a.size() / columns; }
};

/// The scales of a whole snapshot, in its own units. A few outliers cannot change them much.
struct Extent {
  std::array<double, 3> period{};  ///< Zero in an open system.
  std::array<double, 3> centre{};  ///< The median.
  double core = 0, radius = 0;     ///< Around it, with a tenth and a half of the particles.
  double mass = 0;                 ///< As if all had the median mass of their type.

  static Extent of(const snapshot::Snapshot& snapshot, bool periodic);
};

bool is_position(const std::string& field, std::size_t columns);

struct Errors {
  /// The distance between its values over their scale. It is zero only for the same bits or a
  /// distance within the absolute limit, and infinite if a value is not finite.
  std::vector<double> of_pair;
  std::size_t round_off = 0;  ///< The values that differ, but count as round-off on both sides.
};

/// Throws InputError if `absolute` is as large as the positions, sizes or speeds of the system.
Errors errors_of(const PairedValues& values, const snapshot::Snapshot& a, int type,
                 const std::string& field, const Pairing& pairing, const Extent& extent,
                 double absolute);

}  // namespace parallax::suites::compare
