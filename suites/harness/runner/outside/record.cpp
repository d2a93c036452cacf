#include "suites/harness/runner/outside/record.hpp"

#include <algorithm>
#include <fstream>
#include <nlohmann/json.hpp>
#include <regex>

#include "base/errors.hpp"
#include "base/io/sha256.hpp"
#include "base/io/text_table.hpp"
#include "suites/harness/runner/files/text_file.hpp"
#include "suites/harness/runner/outside/work_folder.hpp"

namespace parallax::suites::outside {
namespace {

namespace fs = std::filesystem;
using Record = nlohmann::ordered_json;

/// std::regex recurses for each character, so longer lines are cut.
constexpr std::size_t kLongestLogLine = 1000;

Record stage_times(const TimePattern& times, const fs::path& work) {
  Record stages = Record::array();
  if (times.pattern.empty()) return stages;
  const std::regex pattern(times.pattern);
  Record seconds = Record::object();
  std::ifstream log(work / times.log);
  for (std::string line; std::getline(log, line);) {
    line.resize(std::min(line.size(), kLongestLogLine));
    std::smatch parts;
    if (!std::regex_search(line, parts, pattern)) continue;
    const std::optional<double> time = io::to_number(parts.str(2));
    if (!time)
      throw RunError("times.pattern takes '{}' for a time, in this line: {}", parts.str(2), line);
    seconds[parts.str(1)] =
        *time * times.unit + (times.cumulative ? 0 : seconds.value(parts.str(1), 0.0));
  }
  if (seconds.empty())
    throw RunError("times.pattern matches no line of {}", (work / times.log).string());
  for (const auto& stage : seconds.items())
    stages.push_back({{"name", stage.key()}, {"seconds", stage.value()}});
  return stages;
}

}  // namespace

void Outcome::add_energies(double time, const io::ParticleArrays& gas) {
  double kinetic = 0, thermal = 0;
  for (std::size_t i = 0; i < gas.gas_energies.size(); ++i) {
    for (const double speed : gas.velocities[i]) kinetic += gas.masses[i] * speed * speed / 2;
    thermal += double{gas.masses[i]} * gas.gas_energies[i];
  }
  for (const auto& [name, value] :
       {std::pair("time", time), {"kinetic", kinetic}, {"thermal", thermal}, {"potential", 0.0}})
    energy.columns[name].push_back(value);
}

std::string timed_script(const std::string& command) {
  return fmt::format(R"sh(#!/bin/sh
cd "$(dirname "$0")" || exit
start=$(date +%s.%N)
(
{}
) >>log.txt 2>&1 || {{ status=$?; grep -ai -m 3 error log.txt; tail -n 20 log.txt; exit $status; }}
echo "$start $(date +%s.%N) $(uname -n) $(sed -n '/^model name/{{s/.*: //p;q;}}' /proc/cpuinfo)" >"rank-$(uname -n)-$${}"
)sh",
                     command, kTimingSuffix);
}

void write_record(const fs::path& folder, const fs::path& work, const CodeFile& code,
                  const Layout& layout, const Outcome& outcome) {
  double seconds = 0;
  std::string cpu;
  Record ranks = Record::array();
  for (const fs::directory_entry& entry : fs::directory_iterator(work)) {
    if (entry.path().extension() != kTimingSuffix) continue;
    std::ifstream note(entry.path());
    double start = 0, end = 0;
    std::string host;
    std::getline(note >> start >> end >> host >> std::ws, cpu);
    seconds = std::max(seconds, end - start);
    ranks.push_back({{"host", host}, {"device", ranks.size()}, {"stages", Record::array()}});
  }
  const Record device{{"kind", !layout.gpu           ? "host"
                               : code.device.empty() ? "unnamed"
                                                     : "declared"},
                      {"name", layout.gpu && !code.device.empty() ? code.device : cpu}};
  Record record{{"format_version", 1},
                {"status", "completed"},
                {"outside_code", code.name},
                {"particles", outcome.particles},
                {"ranks", ranks},
                {"counters", Record::object()}};
  record["provenance"] = {{"code", code.name},
                          {"command", code.commands[layout.gpu ? Build::kGpu : Build::kCpu]},
                          {"cpu", cpu},
                          {"device", device},
                          {"ranks", ranks.size()},
                          {"threads", layout.threads}};
  if (!code.same_in_both_builds.empty())
    record["provenance"]["same_in_both_builds"] = code.same_in_both_builds;
  for (const fs::path& input : {code.file, outcome.ic})
    record["provenance"]["inputs"].push_back(
        {{"path", input.string()}, {"sha256", io::sha256(input)}});
  record["timers"] = {{"seconds", seconds}, {"children", stage_times(code.times, work)}};
  for (const std::string& file : outcome.snapshots) record["snapshots"].push_back({{"file", file}});
  if (!outcome.energy.columns.empty())
    write_table(folder / "energy.csv",
                {outcome.energy.columns.begin(), outcome.energy.columns.end()});
  write_text_file(folder / "run.json",
                  record.dump(2, ' ', false, Record::error_handler_t::replace) + "\n");
}

}  // namespace parallax::suites::outside
