#pragma once

#include <string>
#include <vector>

#include "base/snapshot/snapshot.hpp"

namespace parallax::suites::compare {

/// Five roundings of a position in single precision, and OpenGadget3's 0.001% between its builds.
inline constexpr double kRoundingTolerance = 1e-5;

/// An error that a field of zeros has, and that of positions which are a quarter of the box away.
/// A limit that allows as much says nothing.
inline constexpr double kUselessError = 1, kUselessPositionError = 8;

/// The options of the command line, as typed.
struct CriteriaOptions {
  std::vector<std::string> tolerances, absolutes, fields, ignored, blocks;
  std::vector<int> types;
};

/// What is compared, and how closely. A field is named alone, or as PartTypeN/NAME.
struct Criteria {
  double tolerance = kRoundingTolerance;
  std::map<std::string, double> relative{}, absolute{};  ///< By field.
  std::vector<std::string> fields{};                     ///< Empty for all.
  std::vector<std::string> ignored{};                    ///< Fields, or parts of the header.
  std::vector<int> types{};                              ///< Empty for all.
  snapshot::Layouts layouts{};

  /// Throws InputError.
  static Criteria of(const CriteriaOptions& options, double usual_tolerance);

  [[nodiscard]] bool ignores(const std::string& name) const;
  [[nodiscard]] bool selects(int type) const;
  [[nodiscard]] bool selects(int type, const std::string& field) const;
  [[nodiscard]] double relative_for(int type, const std::string& field) const;
  [[nodiscard]] double absolute_for(int type, const std::string& field) const;

  /// Throws InputError for a name or a choice of types that fits nothing in these.
  void require_matches(const snapshot::Snapshot& a, const snapshot::Snapshot& b) const;
};

/// PartTypeN/NAME, or the name alone of an array that has no type.
std::string full_name(int type, const std::string& field);

}  // namespace parallax::suites::compare
