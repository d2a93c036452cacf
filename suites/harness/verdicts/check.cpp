#include "suites/harness/verdicts/check.hpp"

#include <fmt/core.h>

#include <cmath>

namespace parallax::suites {

bool Check::passed() const { return reason().empty(); }

std::string Check::reason() const {
  if (!skipped.empty()) return skipped;
  if (!error.empty()) return error;
  if (!std::isfinite(value)) return "the value is not finite, or there was nothing to compare";
  if (!std::isfinite(limit.value)) return "the limit could not be determined";
  if (value > limit.value) return fmt::format("{:.4g} exceeds {:.4g}", value, limit.value);
  if (limit.is_too_wide()) {
    return fmt::format("the limit of {:.4g} can catch nothing, as {} is {:.4g}", limit.value,
                       limit.signal->words, limit.signal->size);
  }
  return "";
}

}  // namespace parallax::suites
