#include "suites/harness/verdicts/regression.hpp"

#include <fmt/chrono.h>
#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <nlohmann/json.hpp>

#include "base/errors.hpp"
#include "suites/harness/measures/statistics.hpp"

namespace parallax::suites::regression {
namespace {

constexpr std::size_t kFewestTimings = 5, kRecentTimings = 20;
constexpr double kFalseSlowdowns = 0.001;

std::vector<nlohmann::json> read_history(const std::filesystem::path& path) {
  std::vector<nlohmann::json> entries;
  std::ifstream file(path);
  int number = 1;
  for (std::string line; std::getline(file, line); ++number) {
    if (line.find_first_not_of(" \r") == std::string::npos) continue;
    const auto entry = nlohmann::json::parse(line, nullptr, false);
    if (!entry.is_object() || entry.value("format_version", nlohmann::json()) != 1 ||
        !entry.contains("key") || !entry.value("seconds", nlohmann::json()).is_number())
      throw InputError("--history {}: line {} is no timing of format version 1", path.string(),
                       number);
    entries.push_back(entry);
  }
  return entries;
}

void judge_time(const std::string& build, std::vector<double> earlier, double seconds,
                SuiteResult& result) {
  earlier.erase(earlier.begin(), earlier.end() - static_cast<std::ptrdiff_t>(
                                                     std::min(earlier.size(), kRecentTimings)));
  result.add_check(build + ".slowdown", "Seconds of the main run", seconds,
                   {predicted_maximum(earlier, kFalseSlowdowns),
                    fmt::format("Measured noise: the log-normal prediction limit of the last {} "
                                "runs on this hardware, for 0.1% of false alarms.",
                                earlier.size())});
  if (earlier.size() >= kFewestTimings) {
    result.add_array("timings/" + build + "_limit", {result.checks.back().limit.value});
  } else {
    result.checks.back().skipped = fmt::format("the history has {} of the {} runs that it needs",
                                               earlier.size(), kFewestTimings);
  }
}

}  // namespace

void require_history(const std::filesystem::path& file) {
  read_history(file);
  if (!std::ofstream(file, std::ios::app))
    throw InputError("--history: cannot write {}", file.string());
}

void check_history(const std::filesystem::path& file, const SuiteOptions& options,
                   SuiteResult& result) {
  if (!result.passed()) return;
  const std::vector<nlohmann::json> entries = read_history(file);
  for (const Build build : kBuilds) {
    if (result.timed_runs[build].empty()) continue;
    const RunOutput& run = result.timed_runs[build].front();
    const Hardware& hardware = run.hardware;
    const nlohmann::json key{
        {"suite", result.name},           {"size", options.size},
        {"seed", options.seed},           {"cases", options.cases},
        {"build", name_of(build)},        {"cpu", hardware.cpu},
        {"ranks", hardware.ranks},        {"threads", hardware.threads},
        {"device", hardware.device_name}, {"code", options.code ? options.code->name : ""}};
    std::vector<double> times;
    for (const nlohmann::json& entry : entries) {
      if (entry.at("key") == key) times.push_back(entry.at("seconds"));
    }
    // A suite that goes on after an interruption meets its own runs again.
    const bool known = std::erase(times, run.seconds) > 0;
    judge_time(name_of(build), times, run.seconds, result);
    times.push_back(run.seconds);
    result.add_array("timings/" + name_of(build), times);
    if (known) continue;

    const nlohmann::json entry{
        {"format_version", 1},
        {"key", key},
        {"device_kind", hardware.device_kind},
        {"seconds", run.seconds},
        {"date", fmt::format("{:%FT%TZ}", fmt::gmtime(std::time(nullptr)))},
        {"commit", nlohmann::json::parse(run.record).at("provenance").value("commit", "")}};
    // One write, so that suites can share the file.
    if (!(std::ofstream(file, std::ios::app) << entry.dump() + "\n" << std::flush))
      throw RunError("cannot write {}", file.string());
  }
}

}  // namespace parallax::suites::regression
