#include "suites/commands/compare/runs.hpp"

#include <fmt/format.h>

#include "base/snapshot/series.hpp"
#include "suites/harness/runner/snapshot_list.hpp"

namespace parallax::suites::compare {

namespace fs = std::filesystem;

Run Run::at(const fs::path& path, const Criteria& criteria) {
  Run run{path, find_snapshots({path}), ""};
  if (!fs::is_directory(path) || criteria.ignores("finished")) return run;
  if (const std::string status = recorded_status(path); !status.empty()) {
    if (status != "completed") run.unfinished = fmt::format("{} is {}", path.string(), status);
    return run;
  }
  // A folder that holds one multi-file snapshot is not a run.
  const std::string name = fs::weakly_canonical(fs::absolute(path)).filename().string();
  if (run.snapshots.size() == 1 && name.starts_with("snap")) return run;
  const snapshot::Header last = snapshot::open_file(run.snapshots.back(), criteria.layouts).header;
  if (last.end_time && last.time < *last.end_time * (1 - 1e-6))
    run.unfinished = fmt::format("{} ends at {}, before its TimeMax of {}", path.string(),
                                 last.time, *last.end_time);
  return run;
}

std::string Run::other_files() const {
  constexpr std::size_t kMostNames = 12;
  if (!fs::is_directory(path)) return "";
  std::set<fs::path> compared;
  for (const fs::path& file : snapshots) compared.insert(snapshot::identity_of(file));
  std::vector<std::string> names;
  for (const fs::path& file : snapshot::files_in(path)) {
    const std::string name = file.lexically_relative(path).string();
    if (!name.starts_with('.') && !compared.contains(snapshot::identity_of(file)))
      names.push_back(name);
  }
  if (const std::size_t all = names.size(); all > kMostNames) {
    names.resize(kMostNames);
    names.push_back(fmt::format("and {} more", all - kMostNames));
  }
  return names.empty()
             ? ""
             : fmt::format("other files in {}: {}", path.string(), fmt::join(names, ", "));
}

}  // namespace parallax::suites::compare
