#pragma once

#include <optional>
#include <string>

#include "suites/problems/scaling/outcome.hpp"

namespace parallax::suites::scaling {

/// The target run, extrapolated from one build's points in one study. Nothing here is measured.
struct Estimate {
  std::optional<double> memory_bytes;  ///< Of a GPU, or of a rank of the CPU build.
  std::optional<double> node_hours;
  std::string basis;
};

/// Nothing if no point of the build passed.
std::optional<Estimate> estimate_target(const Plan& plan, const Study& study, Build build,
                                        const Outcomes& outcomes);

}  // namespace parallax::suites::scaling
