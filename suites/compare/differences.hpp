#pragma once

#include "suites/compare/specimen.hpp"

namespace parallax::suites::compare {

/// Five roundings of a position in single precision, and OpenGadget3's 0.001% between its builds.
inline constexpr double kRoundingTolerance = 1e-5;

struct Offender {
  std::uint64_t id;
  double error;
  std::vector<double> a, b;
};

/// A particle's error is the distance between its two values, over the greatest of their sizes and
/// the field's median size. That of a position is over 1/32 of the box. It is above zero if any bit
/// differs, and infinite if a value is not finite.
struct FieldDifference {
  std::string name;  ///< With that of its family.
  std::size_t compared = 0, beyond_tolerance = 0, not_finite = 0;
  double median = 0, mean = 0;
  std::vector<Offender> worst{};  ///< The first few of those that differ, and of two the lower ID.

  [[nodiscard]] double largest() const { return worst.empty() ? 0 : worst.front().error; }
};

struct Differences {
  std::vector<FieldDifference> fields;
  std::vector<std::string> missing_fields;  ///< From either, or of another shape there.
  std::map<std::string, std::vector<std::uint64_t>> missing_particles;  ///< Likewise, by family.
  std::size_t not_finite_in_one = 0;  ///< In the families that only one has.

  [[nodiscard]] std::size_t count_missing() const;

  /// The field with the largest error beyond the tolerance, or null.
  [[nodiscard]] const FieldDifference* worst() const;

  [[nodiscard]] bool agree() const;
};

/// Of the particles that both have. Without `only`, in all fields.
Differences find_differences(const Specimen& a, const Specimen& b, double tolerance,
                             const std::vector<std::string>& only = {});

/// Beyond the rounding of a float.
bool same_epoch(const Specimen& a, const Specimen& b);
bool same_box(const Specimen& a, const Specimen& b);

/// With all its digits.
std::string to_text(const std::vector<double>& value);

}  // namespace parallax::suites::compare
