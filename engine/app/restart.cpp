#include "engine/app/restart.hpp"

#include <algorithm>

#include "base/errors.hpp"
#include "base/log.hpp"
#include "engine/app/stored_cosmology.hpp"
#include "engine/particles/archive_frame.hpp"

namespace parallax::run {
namespace {

constexpr const char* kUnitsEntry = "problem.given_units";

struct Commitment {
  double now = 0;
  TimeLine::Horizon horizon{};
};

std::string entry_of(const Keys::Fixed& key) { return "given." + key.name; }

/// A run keeps the defaults with which it began.
RunConfig with_stored_defaults(Archive& archive, const RunConfig& config) {
  std::vector<std::string> overrides = config.overrides;
  for (const Keys::Fixed& key : config.fixed) {
    if (!key.default_has_changed || !key.used || config.input.gives(key.name) ||
        !archive.has(entry_of(key)))
      continue;
    std::string before;
    archive.list(entry_of(key), before);
    if (before == key.value || before == "unset") continue;
    logging::info("{} stays {}, as in the checkpoint", key.name, before);
    overrides.push_back(key.name + "=" + before);
  }
  return overrides == config.overrides ? config : read_run_config(config.file, overrides);
}

/// A key that the checkpoint lacks had no effect, or is newer and had its default.
void exchange_keys(Archive& archive, const std::vector<Keys::Fixed>& keys) {
  for (const Keys::Fixed& key : keys) {
    const std::string entry = entry_of(key);
    const bool stored = archive.loading() ? archive.has(entry) : key.used;
    if (!stored && !key.used) continue;
    std::string before = stored ? key.value : key.default_value;
    if (stored) archive.list(entry, before);
    if (before == key.value) continue;
    throw InputError("--restart cannot change {}: it is {}, and in the checkpoint {}", key.name,
                     key.value, before);
  }
}

void exchange_problem(Archive& archive, Problem& problem, Commitment& committed) {
  RunConfig& config = problem.config;
  exchange_cosmology(archive, config);
  exchange_keys(archive, config.fixed);
  const auto required_value = [&](const char* name, auto& optional) {
    archive.value(name, optional ? *optional : optional.emplace());
  };
  required_value("problem.length_unit", config.length_unit);
  required_value("problem.box", config.box);
  required_value("problem.start", config.time.start);
  required_value("problem.max_step", config.time.max_step);
  std::string ic_file = config.ic_file;
  archive.list("problem.ic_file", ic_file);
  config.ic_file = ic_file;
  archive.value("problem.mesh", config.gravity.mesh);
  archive.list("problem.softening", config.gravity.softening);
  archive.list("problem.max_physical_softening", config.gravity.max_physical_softening);
  archive.list("problem.output_times", config.output.times);
  archive.list("problem.pauses", config.time.pauses);
  archive.value("problem.census", problem.census);
  if (archive.loading() ? archive.has("problem.unit_h") : problem.unit_h.has_value())
    required_value("problem.unit_h", problem.unit_h);
  exchange_frame(archive, "problem.frame", problem.frame);
  archive.value("problem.now", committed.now);
  archive.value("problem.horizon", committed.horizon.time);
  archive.value("problem.horizon_at_stop", committed.horizon.at_stop);
}

}  // namespace

void save_problem(Archive& archive, Problem problem, const TimeLine& time_line) {
  Commitment committed{time_line.time(), time_line.horizon()};
  archive.value(kUnitsEntry, problem.given_units);
  exchange_problem(archive, problem, committed);
}

Problem restore_problem(Archive& archive, RunConfig config) {
  config = with_stored_defaults(archive, config);
  Problem problem{};
  archive.value(kUnitsEntry, problem.given_units);
  config.keys().scale(problem.given_units.length, problem.given_units.time);
  const std::vector<double> wanted = config.output.times;
  problem.config = std::move(config);
  Commitment committed;
  exchange_problem(archive, problem, committed);
  const auto& [now, horizon] = committed;

  TimeConfig& time = problem.config.time;
  if (time.end < now)
    throw InputError("time.end ({}) is before the checkpoint ({})", time.end, now);
  if (time.end == *time.start)
    throw InputError("time.end is the start: there is nothing to restart");

  std::vector<double>& outputs = problem.config.output.times;
  std::erase_if(outputs, [&](double output) { return output > committed.now; });
  std::ranges::copy_if(wanted, std::back_inserter(outputs),
                       [&](double output) { return output > committed.now; });
  resolve_outputs(problem.config);

  // Particles have been kicked for steps that end by the horizon, so nothing may change before it.
  const auto next = std::ranges::upper_bound(outputs, now);
  const double first_stop = next == outputs.end() ? time.end : *next;
  if (first_stop < horizon.time) {
    throw InputError(
        "time.end or output.times has {}, but the steps under way at the checkpoint end at {}",
        first_stop, horizon.time);
  }
  std::erase_if(time.pauses, [&](double pause) { return pause > committed.now; });
  if (horizon.at_stop && horizon.time > now) time.pauses.push_back(horizon.time);
  plan_analysis(problem);
  return problem;
}

}  // namespace parallax::run
