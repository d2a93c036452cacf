#pragma once

#include <string>

namespace parallax::suites {

struct Limit {
  double value;
  std::string basis;  ///< Where the value comes from: theory, a published figure or measured noise.
};

struct Check {
  std::string name;
  std::string description;  ///< What the value measures.
  double value;
  Limit limit;
  std::string error;  ///< What kept the value from being measured, if anything did.

  /// True only for a finite value that does not exceed a finite limit.
  [[nodiscard]] bool passed() const;

  /// Why the check failed. Empty if it passed.
  [[nodiscard]] std::string reason() const;
};

}  // namespace parallax::suites
