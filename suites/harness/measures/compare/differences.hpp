#pragma once

#include "suites/harness/measures/compare/headers.hpp"

namespace parallax::suites::compare {

struct Offender {
  std::uint64_t id;  ///< Or the row, in an array without particles.
  double error;
  std::vector<double> a, b;
  std::string text_a, text_b;  ///< With all their digits.
};

/// Rare events, such as a star's birth or a particle's ejection, may be absent from all the noise.
/// Whatever their Poisson rate, the chance of none in eight runs and more than this many in a ninth
/// is below 1e-5.
inline constexpr std::size_t kUnseenEvents = 4;

/// Of the particles' errors, which error_scale.hpp defines. Integers that differ have the error 1.
struct FieldDifference {
  std::string name;  ///< With that of its type.
  double tolerance = 0, absolute = 0;
  bool of_positions = false;
  bool as_bytes = false;  ///< A block of unknown layout, which counts as one value.
  std::size_t compared = 0, beyond_tolerance = 0, not_finite = 0;
  double median = 0, mean = 0;
  double usual_mean = 0;          ///< With the errors of the kUnseenEvents worst taken as zero.
  std::vector<Offender> worst{};  ///< The first few of those that differ, and of two the lower ID.

  [[nodiscard]] double largest() const { return worst.empty() ? 0 : worst.front().error; }
};

struct Differences {
  std::map<std::string, std::string> header;  ///< What differs there, with both values.
  std::vector<FieldDifference> fields;
  std::vector<std::string> missing_fields;  ///< From either, or of another shape there.
  std::map<int, std::vector<std::uint64_t>> missing_particles;  ///< Likewise, by type.
  std::size_t not_finite_in_one = 0;                            ///< In the types that only one has.
  std::set<std::string> left_out;                               ///< All that was not judged.

  [[nodiscard]] std::size_t count_missing() const;

  /// The field with the largest error beyond its tolerance, or null.
  [[nodiscard]] const FieldDifference* worst() const;

  [[nodiscard]] bool agree() const;
};

/// B's values are taken in A's units.
Differences find_differences(const snapshot::Snapshot& a, const snapshot::Snapshot& b,
                             const Criteria& criteria);

/// "NAME is 1 in A, and 2 in B; ..."
std::string describe(const std::map<std::string, std::string>& header);

}  // namespace parallax::suites::compare
