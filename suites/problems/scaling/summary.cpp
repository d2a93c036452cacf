#include "suites/problems/scaling/summary.hpp"

#include "suites/problems/scaling/estimate.hpp"
#include "suites/problems/scaling/metrics.hpp"

namespace parallax::suites::scaling {
namespace {

Summary value_or_null(const std::optional<double>& value) {
  return value ? Summary(*value) : Summary();
}

Summary value_or_null(const std::optional<Interval>& interval) {
  if (!interval) return nullptr;
  return {{"value", interval->value}, {"low", interval->low}, {"high", interval->high}};
}

Summary summary_of(const Cost& cost, const Metrics& metrics, bool timed) {
  return {{"name", cost.name},
          {"seconds", value_or_null(metrics.seconds)},
          {"efficiency", value_or_null(metrics.efficiency)},
          {"rate", value_or_null(metrics.rate)},
          {"speedup", value_or_null(metrics.speedup)},
          {"time_imbalance", timed ? Summary(cost.time_imbalance) : Summary()},
          {"wait_seconds", timed ? Summary(cost.wait_seconds) : Summary()},
          {"bytes_sent", cost.bytes_sent}};
}

Summary summary_of(const Measurement& found, const Comparison& comparison, bool timed) {
  Summary stages = Summary::array();
  for (std::size_t i = 0; i < found.stages.size(); ++i) {
    stages.push_back(summary_of(found.stages[i], comparison.stages[i], timed));
  }
  const auto counted = [&](std::int64_t count) {
    return found.has_counters ? Summary(count) : Summary();
  };
  return {{"cpu", found.hardware.cpu},
          {"device", found.hardware.device_name},
          {"device_kind", found.hardware.device_kind},
          {"resource", found.on_gpus() ? "GPU" : "core"},
          {"resources", found.resources()},
          {"oversubscribed", !found.oversubscribed.empty()},
          {"particles", found.particles},
          {"steps", counted(found.steps)},
          {"updates", counted(found.updates)},
          {"work_imbalance", found.work_imbalance},
          {"peak_memory_bytes", counted(found.peak_memory_bytes)},
          {"peak_device_bytes", counted(found.peak_device_bytes)},
          {"baseline", comparison.baseline},
          {"no_efficiency", comparison.no_efficiency},
          {"no_speedup", comparison.no_speedup},
          {"divides", comparison.divides},
          {"repeat_seconds", timed ? Summary(found.total.seconds) : Summary::array()},
          {"total", summary_of(found.total, comparison.total, timed)},
          {"stages", stages}};
}

Summary summary_of(const Point& point, const Study& study, const Outcomes& outcomes) {
  const Outcome& outcome = outcomes.at(point.name());
  const std::optional<Measurement>& found = outcome.measurement;
  return {
      {"name", point.name()},
      {"build", name_of(point.build())},
      {"ranks", point.layout.ranks},
      {"threads", point.layout.threads},
      {"nodes", found ? found->hosts : point.nodes},
      {"status", outcome.status},
      {"reason", outcome.reason},
      {"log", outcome.job.empty() ? Summary() : Summary("scaling/runs/" + outcome.job + "/log")},
      {"measured", found
                       ? summary_of(*found, compare_point(point, study, outcomes), outcome.timed())
                       : Summary()}};
}

}  // namespace

Summary summarise(const Plan& plan, const Outcomes& outcomes) {
  Summary studies = Summary::array(), estimates = Summary::array();
  for (const Study& study : plan.studies) {
    Summary points = Summary::array();
    for (const Point& point : study.points) points.push_back(summary_of(point, study, outcomes));
    studies.push_back(
        {{"name", study.name}, {"kind", study.kind}, {"state", study.state}, {"points", points}});
    for (const Build build : kBuilds) {
      if (const auto estimate = estimate_target(plan, study, build, outcomes)) {
        estimates.push_back({{"study", study.name},
                             {"build", name_of(build)},
                             {"estimated_memory_bytes", value_or_null(estimate->memory_bytes)},
                             {"estimated_node_hours", value_or_null(estimate->node_hours)},
                             {"basis", estimate->basis}});
      }
    }
  }
  const Target& target = plan.target;
  return {{"confidence", kSpeedupConfidence},
          {"studies", studies},
          {"target", {{"side", target.side}, {"updates", target.updates}, {"ranks", target.ranks}}},
          {"estimates", estimates}};
}

}  // namespace parallax::suites::scaling
