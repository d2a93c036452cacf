#include "suites/commands/analyse/analyse.hpp"

#include <fmt/format.h>

#include <fstream>

#include "base/errors.hpp"
#include "suites/commands/analyse/results.hpp"
#include "suites/harness/results/output_folder.hpp"
#include "suites/harness/runner/files/temporary_folder.hpp"
#include "suites/harness/runner/runner.hpp"
#include "suites/harness/runner/snapshot_list.hpp"

namespace parallax::suites::analyse {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> engine_settings(const Request& request) {
  std::vector<std::string> settings = request.overrides;
  for (const std::string& assignment : settings) {
    if (assignment.starts_with("output.")) {
      throw InputError("--set {}: the output is chosen by --out and --overwrite", assignment);
    }
    if (assignment.starts_with("analysis.products") && !request.products.empty()) {
      throw InputError("give either --only or --set analysis.products");
    }
  }
  if (!request.products.empty()) settings.push_back(products_setting(request.products));
  return settings;
}

/// Repeats the warnings in an engine's log, and returns its error, or else its last line.
std::string relay_log(const fs::path& log) {
  constexpr std::string_view kError = "error: ";
  std::ifstream file(log);
  std::string error, last;
  for (std::string line; std::getline(file, line);) {
    // What follows the engine's message is a launcher's account of it.
    const bool from_launcher =
        line.starts_with("-----") || line.starts_with("srun: ") || line.starts_with("slurmstepd: ");
    if (from_launcher && !error.empty()) break;
    if (!error.empty()) {
      error += "\n" + line;
    } else if (line.starts_with(kError)) {
      error = line.substr(kError.size());
    } else if (line.starts_with("warning: ")) {
      fmt::print(stderr, "{}\n", line);
    } else if (!line.empty() && !line.starts_with("-----")) {
      last = line;
    }
  }
  return error.empty() ? last : error;
}

void run_engine(const Launcher& launcher, Command command, const std::vector<std::string>& settings,
                const Analysed& job) {
  command.arguments = analysis_arguments(job.snapshot, job.products, settings);
  command.log = job.log;
  const ExitStatus status = launcher.run(command);
  const std::string cause = relay_log(job.log);
  if (status.code == kExitBadInput) throw InputError("{}", cause);
  if (!status.succeeded()) {
    throw RunError("{} {} on {}: {}", command.program.filename().string(), status.describe(),
                   job.snapshot.string(), cause);
  }
}

}  // namespace

void analyse_snapshots(const Request& request, const Launcher& launcher, const Command& engine) {
  const std::vector<std::string> settings = engine_settings(request);
  const std::vector<fs::path> snapshots = find_snapshots(request.inputs);
  check_output_folder(request.out, result_entries(), request.overwrite, snapshots);

  // Results wait here until all are complete. It is on the file system of their final place.
  const TemporaryFolder staging(request.out);
  std::vector<Analysed> done;
  for (const fs::path& snapshot : snapshots) {
    const std::string stem = staging.path() / std::to_string(done.size());
    done.push_back({snapshot, stem + ".hdf5", stem + ".log"});
    fmt::print("analysing {} ({} of {})\n", snapshot.string(), done.size(), snapshots.size());
    run_engine(launcher, engine, settings, done.back());
  }
  order_by_time(done);
  write_results(done, request.build, settings, staging.path());
  const StagedResults results(staging.path(), request.out);
  results.require_room();
  prepare_output_folder(request.out, result_entries(), request.overwrite);
  results.move_in();
}

}  // namespace parallax::suites::analyse
