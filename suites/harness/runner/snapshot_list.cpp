#include "suites/harness/runner/snapshot_list.hpp"

#include <fstream>
#include <nlohmann/json.hpp>
#include <set>

#include "base/errors.hpp"
#include "base/snapshot/series.hpp"

namespace parallax::suites {
namespace {

namespace fs = std::filesystem;

/// Returns what `take` makes of the folder's run.json.
template <class Take>
auto from_record(const fs::path& folder, const Take& take) {
  const fs::path record = folder / "run.json";
  try {
    const auto run = nlohmann::json::parse(std::ifstream(record));
    if (run.at("format_version") != 1)
      throw InputError("{} is not of format version 1", record.string());
    return take(run);
  } catch (const nlohmann::json::exception& error) {
    throw InputError("{}: {}", record.string(), error.what());
  }
}

std::vector<fs::path> snapshots_of_run(const fs::path& folder) {
  if (!fs::exists(folder / "run.json")) return snapshot::snapshots_in(folder);
  return from_record(folder, [&](const nlohmann::json& run) {
    std::vector<fs::path> files;
    for (const auto& entry : run.at("snapshots"))
      files.push_back(snapshot::first_file(folder / entry.at("file").get<std::string>()));
    return files;
  });
}

}  // namespace

std::vector<fs::path> find_snapshots(const std::vector<fs::path>& inputs) {
  std::vector<fs::path> snapshots;
  std::set<fs::path> seen;
  for (const fs::path& input : inputs) {
    const auto files = fs::is_directory(input) ? snapshots_of_run(input)
                                               : std::vector{snapshot::first_file(input)};
    if (files.empty()) throw InputError("the folder {} holds no snapshot", input.string());
    for (const fs::path& file : files) {
      if (seen.insert(snapshot::identity_of(file)).second) snapshots.push_back(file);
    }
  }
  return snapshots;
}

std::string recorded_status(const fs::path& folder) {
  if (!fs::exists(folder / "run.json")) return "";
  return from_record(folder,
                     [](const nlohmann::json& run) { return run.at("status").get<std::string>(); });
}

}  // namespace parallax::suites
