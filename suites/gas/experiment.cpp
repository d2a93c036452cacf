#include "suites/gas/experiment.hpp"

#include "base/errors.hpp"
#include "suites/gas/gas_file.hpp"
#include "suites/launch/own_files.hpp"

namespace parallax::suites::gas {

Settings settings_until(double end, double gamma) {
  return {{"units.length", "code"},    {"gravity.method", "none"},
          {"hydro.gamma", gamma},      {"time.end", end},
          {"time.max_step", end / 16}, {"output.energy_every", std::int64_t{1}}};
}

Experiment::Experiment(Engines engines, std::string name, Gas start, Settings settings,
                       std::size_t judged_output)
    : engines_(std::move(engines)),
      name_(std::move(name)),
      start_(std::move(start)),
      problem_{engines_.folder / (name_ + "-ic.hdf5"), std::move(settings)},
      judged_output_(judged_output) {
  if (!start_.field.empty()) problem_.settings["hydro.mhd"] = true;
  const OwnFile own(problem_.ic);
  write_gas(problem_.ic, start_);
}

const RunOutput& Experiment::run(Build build) {
  if (!runs_[build] && failures_[build].empty()) {
    try {
      runs_[build] =
          engines_.run(build, name_ + "-" + name_of(build), problem_.ic, problem_.settings);
    } catch (const RunError& error) {
      failures_[build] = error.what();
    }
  }
  if (!runs_[build]) throw RunError("{}", failures_[build]);
  return *runs_[build];
}

Gas Experiment::outcome(Build build) {
  return read_outcome(run(build).snapshots.at(judged_output_));
}

Gas Experiment::outcome_of(const std::string& variant, const Gas& start) const {
  const std::string run_name = name_ + "-" + variant;
  const std::filesystem::path ic = engines_.folder / (run_name + "-ic.hdf5");
  const OwnFile own(ic);
  write_gas(ic, start);
  const RunOutput run = engines_.run(Build::kCpu, run_name, ic, problem_.settings);
  Gas gas = read_outcome(run.snapshots.at(judged_output_));
  remove_snapshots(run);
  return gas;
}

std::vector<Statistics> Experiment::perturbed_densities(std::uint32_t seed) {
  Settings settings = problem_.settings;
  if (const auto times = settings.find("output.times"); times != settings.end()) {
    auto& outputs = std::get<std::vector<double>>(times->second);
    outputs.resize(judged_output_ + 1);
    settings["time.end"] = outputs.back();
  }
  const auto measure = [&](const RunOutput& member) {
    return Statistics{{"density", read_outcome(member.snapshots.back()).density}};
  };
  return Ensemble{name_ + "-perturbed",
                  {problem_.ic, settings},
                  run(Build::kCpu).snapshots.at(judged_output_),
                  seed,
                  measure}
      .observe(engines_);
}

Gas Experiment::read_outcome(const std::filesystem::path& snapshot) const {
  Gas gas = read_gas(snapshot);
  if (gas.density.size() != start_.size() || gas.field.size() != start_.field.size()) {
    throw RunError("{} lacks particles, their density or their magnetic field", snapshot.string());
  }
  return gas;
}

std::string check_name(Build build, const std::string& problem, const std::string& measure) {
  return fmt::format("{}.{}.{}", name_of(build), problem, measure);
}

void for_each_build(const std::string& problem, SuiteResult& result,
                    const std::function<void(Build)>& judge) {
  for (const Build build : kBuilds) {
    result.attempt(name_of(build) + "." + problem, [&] { judge(build); });
  }
}

}  // namespace parallax::suites::gas
