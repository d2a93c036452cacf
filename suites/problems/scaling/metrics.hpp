#pragma once

#include <optional>
#include <string>
#include <vector>

#include "suites/harness/measures/statistics.hpp"
#include "suites/problems/scaling/outcome.hpp"

namespace parallax::suites::scaling {

/// The figures of a stage, or of all together. Each is empty where it is not earned.
struct Metrics {
  std::optional<Interval> seconds;
  std::optional<Interval> rate;  ///< Particle updates per second and resource.
  std::optional<Interval> efficiency;
  std::optional<Interval> speedup;
};

/// A point beside the others of its study.
struct Comparison {
  std::string baseline;       ///< The point whose efficiency is 1.
  std::string no_efficiency;  ///< Why a timed point has none.
  std::string no_speedup;     ///< Why a timed point of the GPU build has none.
  std::string divides;        ///< What its speedup compares.
  Metrics total;
  std::vector<Metrics> stages;  ///< In the order of the measurement's.
};

Comparison compare_point(const Point& point, const Study& study, const Outcomes& outcomes);

}  // namespace parallax::suites::scaling
