#include "suites/problems/scaling/measurement.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <nlohmann/json.hpp>
#include <set>

#include "base/errors.hpp"
#include "suites/harness/measures/statistics.hpp"

namespace parallax::suites::scaling {
namespace {

using Record = nlohmann::json;

constexpr const char* kUntimedStage = "output";
constexpr const char* kTotal = "total";

/// For each rank, a field of the stage `name`, or its sum over the timed stages.
std::vector<double> by_rank(const Record& run, const std::string& name, const char* field) {
  std::vector<double> values;
  for (const Record& rank : run.at("ranks")) {
    double& sum = values.emplace_back();
    for (const Record& stage : rank.at("stages")) {
      if (name == kTotal ? stage.at("name") != kUntimedStage : stage.at("name") == name) {
        sum += stage.at(field).get<double>();
      }
    }
  }
  return values;
}

double largest_over_mean(const std::vector<double>& values) {
  return largest_magnitude(values) / mean(values);
}

Cost cost_of(const std::vector<Record>& runs, const std::string& name) {
  std::vector<double> seconds, waits, imbalances;
  for (const Record& run : runs) {
    std::vector<double> spent = by_rank(run, name, "seconds");
    const std::vector<double> waited = by_rank(run, name, "wait_seconds");
    seconds.push_back(name == kTotal ? largest_magnitude(spent) : mean(spent));
    waits.push_back(mean(waited));
    std::ranges::transform(spent, waited, spent.begin(), std::minus());
    imbalances.push_back(largest_over_mean(spent));
  }
  return {name, seconds, mean(waits), mean(imbalances),
          mean(by_rank(runs.front(), name, "bytes_sent"))};
}

/// The device of each rank, by host.
std::map<std::string, std::multiset<int>> placement_in(const Record& run) {
  std::map<std::string, std::multiset<int>> hosts;
  for (const Record& rank : run.at("ranks")) {
    hosts[rank.at("host")].insert(rank.at("device").get<int>());
  }
  return hosts;
}

std::string sharing_in(const Record& run, const Hardware& hardware, const Node& node) {
  for (const auto& [host, devices] : placement_in(run)) {
    const auto ranks = static_cast<std::int64_t>(devices.size());
    if (ranks * hardware.threads > node.cores) {
      return fmt::format("{} threads shared {} cores", ranks * hardware.threads, node.cores);
    }
    // A launcher that binds GPUs shows each rank its own as device 0, so the site file is trusted.
    const std::int64_t gpus =
        node.gpus > 0 ? node.gpus : std::ssize(std::set(devices.begin(), devices.end()));
    if (hardware.counts_as_gpu() && ranks > gpus) {
      return fmt::format("{} ranks shared {} GPU{}", ranks, gpus, gpus == 1 ? "" : "s");
    }
  }
  return "";
}

void require_layout(const Hardware& hardware, const Layout& layout) {
  if (hardware.ranks != layout.ranks || hardware.threads != layout.threads) {
    throw RunError("it ran on {} ranks of {} threads, and not on {} of {}", hardware.ranks,
                   hardware.threads, layout.ranks, layout.threads);
  }
  if (layout.gpu == (hardware.device_kind == "host")) {
    throw RunError("the {} build reports the device \"{}\"", layout.gpu ? "GPU" : "CPU",
                   hardware.device_kind);
  }
}

/// For a code that reports only times. Its unit of work is one particle's whole run.
void add_times_alone(const std::vector<RunOutput>& repeats, Measurement& found) {
  const double unknown = std::nan("");
  found.updates = found.particles;
  found.work_imbalance = unknown;
  found.total = {kTotal, {}, unknown, unknown, unknown};
  for (const auto& stage : repeats.front().stage_seconds)
    found.stages.push_back({stage.first, {}, unknown, unknown, unknown});
  for (const RunOutput& run : repeats) {
    found.total.seconds.push_back(run.seconds);
    std::map<std::string, double> seconds(run.stage_seconds.begin(), run.stage_seconds.end());
    for (Cost& stage : found.stages) stage.seconds.push_back(seconds[stage.name]);
  }
}

}  // namespace

Measurement measure(const std::vector<RunOutput>& repeats, const Layout& layout, const Node& node) {
  Measurement found{};
  std::vector<Record> runs;
  for (const RunOutput& run : repeats) {
    require_layout(run.hardware, layout);
    runs.push_back(Record::parse(run.record));
    if (found.oversubscribed.empty()) {
      found.oversubscribed = sharing_in(runs.back(), run.hardware, node);
    }
  }
  const Record& first = runs.at(0);
  const Record& counters = first.at("counters");
  found.hardware = repeats.front().hardware;
  found.particles = first.at("particles");
  found.hosts = static_cast<int>(placement_in(first).size());
  found.has_counters = repeats.front().supports(Feature::kCounters);
  if (!found.has_counters) {
    add_times_alone(repeats, found);
    return found;
  }
  found.steps = counters.at("steps");
  found.updates = counters.at("particle_updates").get<std::int64_t>() - found.particles;
  found.peak_memory_bytes = counters.at("peak_memory_bytes");
  found.peak_device_bytes = counters.at("peak_device_bytes");
  std::vector<double> work;
  for (const Record& rank : first.at("ranks")) work.push_back(rank.at("work"));
  found.work_imbalance = largest_over_mean(work);
  found.total = cost_of(runs, kTotal);
  for (const Record& stage : first.at("ranks").at(0).at("stages")) {
    if (stage.at("name") != kUntimedStage) found.stages.push_back(cost_of(runs, stage.at("name")));
  }
  return found;
}

}  // namespace parallax::suites::scaling
