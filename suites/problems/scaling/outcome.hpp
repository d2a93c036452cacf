#pragma once

#include <map>
#include <optional>
#include <string>

#include "suites/harness/verdicts/suite_result.hpp"
#include "suites/problems/scaling/measurement.hpp"
#include "suites/problems/scaling/plan.hpp"
#include "suites/problems/scaling/queue.hpp"

namespace parallax::suites::scaling {

/// How a point ended.
struct Outcome {
  std::string status;  ///< "pass", "fail", "skipped" or "pending".
  std::string reason;  ///< Why it has no time. Empty if it has one.
  std::string job;     ///< The job whose log tells most. Empty if none has a log.
  std::optional<Measurement> measurement;  ///< Only of a point that passed.

  [[nodiscard]] bool timed() const { return measurement && reason.empty(); }
};

/// By the name of the point.
using Outcomes = std::map<std::string, Outcome>;

/// Judges every point of the plan, and adds its checks to `result`.
Outcomes judge_points(const Plan& plan, Queue& queue, SuiteResult& result);

}  // namespace parallax::suites::scaling
