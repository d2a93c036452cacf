#include "suites/problems/scaling/metrics.hpp"

#include <algorithm>
#include <cmath>

#include "suites/harness/measures/performance.hpp"

namespace parallax::suites::scaling {
namespace {

std::optional<Interval> ratio_of(const std::vector<double>& above, const std::vector<double>& below,
                                 double factor = 1) {
  const Interval ratio = ratio_interval(above, below, kSpeedupConfidence);
  if (!std::isfinite(ratio.value)) return std::nullopt;
  return Interval{factor * ratio.value, factor * ratio.low, factor * ratio.high};
}

std::vector<double> seconds_in(const Measurement& measurement, const std::string& stage) {
  if (stage == measurement.total.name) return measurement.total.seconds;
  const auto found = std::ranges::find(measurement.stages, stage, &Cost::name);
  return found == measurement.stages.end() ? std::vector<double>{} : found->seconds;
}

/// A weak study's boxes grow only roughly as its resources do, so its work is counted.
double resources_per_work(const Measurement& measurement, const Study& study) {
  return measurement.resources() / (study.kind == "weak" ? measurement.updates : 1);
}

const Measurement* cpu_twin_of(const Point& point, const Outcomes& outcomes) {
  Point twin = point;
  twin.layout.gpu = false;
  const auto found = outcomes.find(twin.name());
  return found != outcomes.end() && found->second.timed() ? &*found->second.measurement : nullptr;
}

}  // namespace

Comparison compare_point(const Point& point, const Study& study, const Outcomes& outcomes) {
  Comparison comparison;
  const Outcome& outcome = outcomes.at(point.name());
  if (!outcome.measurement) return comparison;
  const Measurement& own = *outcome.measurement;
  comparison.stages.resize(own.stages.size());
  if (!outcome.timed()) return comparison;

  comparison.baseline =
      std::ranges::find_if(study.points, [&](const Point& other) {
        return other.build() == point.build() && outcomes.at(other.name()).timed();
      })->name();
  const Measurement& base = *outcomes.at(comparison.baseline).measurement;
  if (base.hardware.cpu != own.hardware.cpu ||
      base.hardware.device_name != own.hardware.device_name) {
    comparison.no_efficiency = "It ran on other hardware than " + comparison.baseline + ".";
  }
  const Measurement* twin = point.layout.gpu ? cpu_twin_of(point, outcomes) : nullptr;
  if (point.layout.gpu) {
    comparison.no_speedup =
        objection_to_speedup(own.hardware, true)
            .value_or(twin != nullptr ? "" : "The CPU build has no time on this layout.");
    if (comparison.no_speedup.empty()) {
      comparison.divides = what_speedup_divides(twin->hardware, own.hardware);
    }
  }

  const auto metrics_of = [&](const Cost& cost) {
    const std::vector<double> exactly_one{1, 1};
    Metrics metrics;
    metrics.seconds = ratio_of(cost.seconds, exactly_one);
    metrics.rate = ratio_of(exactly_one, cost.seconds, own.updates / own.resources());
    if (&base == &own) {
      metrics.efficiency = {1, 1, 1};
    } else if (comparison.no_efficiency.empty()) {
      metrics.efficiency =
          ratio_of(seconds_in(base, cost.name), cost.seconds,
                   resources_per_work(base, study) / resources_per_work(own, study));
    }
    if (!comparison.divides.empty()) {
      metrics.speedup = ratio_of(seconds_in(*twin, cost.name), cost.seconds);
    }
    return metrics;
  };
  comparison.total = metrics_of(own.total);
  std::ranges::transform(own.stages, comparison.stages.begin(), metrics_of);
  return comparison;
}

}  // namespace parallax::suites::scaling
