#include "suites/problems/scaling/estimate.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "suites/harness/measures/statistics.hpp"

namespace parallax::suites::scaling {
namespace {

double load_of(const Measurement* point) {
  return static_cast<double>(point->particles) / point->hardware.ranks;
}

/// The point with the largest load up to `load`, or else the smallest. A lone rank has no boundary
/// data, so it stands for several only if nothing else does.
const Measurement& point_nearest_to(double load, int ranks,
                                    std::vector<const Measurement*> points) {
  const auto unlike_target = [&](const Measurement* point) {
    return (point->hardware.ranks == 1) != (ranks == 1);
  };
  if (!std::ranges::all_of(points, unlike_target)) std::erase_if(points, unlike_target);
  std::ranges::sort(points, {}, [](const Measurement* point) {
    return std::pair(load_of(point), point->peak_device_bytes);
  });
  const auto above = std::ranges::upper_bound(points, load, {}, load_of);
  return above == points.begin() ? **above : **std::prev(above);
}

// One point is scaled up, which errs on the safe side. A line through a strong study would not: the
// boundary data grow as the load falls, and flatten its slope.
void estimate_memory(const std::vector<const Measurement*>& points, Build build, const Plan& plan,
                     Estimate& estimate) {
  const double load = std::pow(plan.target.side, 3) / plan.target.ranks;
  const Measurement& point = point_nearest_to(load, plan.target.ranks, points);
  const double factor = std::max(1.0, load / load_of(&point));
  estimate.memory_bytes = factor * point.peak_device_bytes;
  estimate.basis = fmt::format(
      "Memory: {:.3g} times the buffers of the point on {} rank{}, which hold {:.0f} bytes a "
      "particle. This overstates their fixed part.",
      factor, point.hardware.ranks, point.hardware.ranks == 1 ? "" : "s",
      point.peak_device_bytes / load_of(&point));
  if (point.hardware.ranks == 1 && plan.target.ranks > 1) {
    estimate.basis += " It leaves out the data that ranks exchange.";
  }
  if (build == Build::kCpu) {
    const double beside_buffers =
        std::max<double>(0, point.peak_memory_bytes - point.peak_device_bytes);
    *estimate.memory_bytes += beside_buffers;
    estimate.basis += fmt::format(" The rest of the process adds {:.0f} MB.", beside_buffers / 1e6);
  }
  if (point.hardware.device_kind == "virtual") {
    estimate.basis +=
        " These are a virtual device's buffers; a GPU adds its own, such as cuFFT's space.";
  }
  const double room_gb = plan.node.gpu_memory_gb;
  if (build == Build::kGpu && room_gb > 0 && *estimate.memory_bytes > 1e9 * room_gb) {
    estimate.basis += fmt::format(" It does not fit a GPU of {:g} GB.", room_gb);
  }
}

void estimate_time(const Measurement& point, double updates, const Node& node, Estimate& estimate) {
  if (point.hardware.device_kind == "virtual") {
    estimate.basis += " No time: a virtual device's says nothing about a GPU.";
    return;
  }
  if (point.hardware.device_kind == "declared") estimate.basis += " The GPU was only declared.";
  const double rate = point.updates / mean(point.total.seconds) / point.resources();
  const double per_node = !point.on_gpus() ? node.cores
                          : node.gpus > 0  ? node.gpus
                                           : point.resources() / point.hosts;
  estimate.node_hours = updates / rate / per_node / 3600;
  const char* unit = point.on_gpus() ? "GPU" : "core";
  estimate.basis += fmt::format(
      " Time: the {0:.3g} updates per second and {1} of the point on {2:g} {1}{4}, with {3:g} to a "
      "node, no further loss of efficiency, and no output.",
      rate, unit, point.resources(), per_node, point.resources() == 1 ? "" : "s");
}

}  // namespace

std::optional<Estimate> estimate_target(const Plan& plan, const Study& study, Build build,
                                        const Outcomes& outcomes) {
  std::vector<const Measurement*> counted;
  const Measurement* largest_timed = nullptr;
  for (const Point& point : study.points) {
    const Outcome& outcome = outcomes.at(point.name());
    if (point.build() != build || !outcome.measurement || !outcome.measurement->has_counters)
      continue;
    counted.push_back(&*outcome.measurement);
    if (outcome.timed()) largest_timed = counted.back();
  }
  if (counted.empty()) return std::nullopt;
  const double particles = std::pow(plan.target.side, 3);
  Estimate estimate;
  estimate_memory(counted, build, plan, estimate);
  if (largest_timed != nullptr) {
    estimate_time(*largest_timed, particles * plan.target.updates, plan.node, estimate);
  } else {
    estimate.basis += " No time: no point has one.";
  }
  return estimate;
}

}  // namespace parallax::suites::scaling
