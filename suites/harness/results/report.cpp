#include "suites/harness/results/formats.hpp"

#include <cstdlib>
#include <sstream>

#include "base/errors.hpp"
#include "suites/harness/runner/launch/launcher.hpp"

namespace parallax::suites {
namespace {

namespace fs = std::filesystem;

std::string environment_variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

std::vector<fs::path> candidate_interpreters() {
  const fs::path chosen = environment_variable("PARALLAX_PYTHON");
  if (chosen.has_parent_path()) return {chosen};
  std::vector<fs::path> candidates;
  std::istringstream folders(environment_variable("PATH") + ":/usr/bin");
  for (std::string folder; std::getline(folders, folder, ':');) {
    if (!folder.empty()) candidates.push_back(folder / (chosen.empty() ? "python3" : chosen));
  }
  return candidates;
}

bool can_draw(const fs::path& python) {
  const Command probe{
      python,
      {"-c", "import sys, h5py, jinja2, matplotlib; sys.exit(sys.version_info < (3, 9))"},
      {},
      "/dev/null"};
  try {
    return LocalLauncher().run(probe).succeeded();
  } catch (const RunError&) {
    return false;
  }
}

}  // namespace

std::optional<fs::path> find_report_python() {
  for (const fs::path& candidate : candidate_interpreters()) {
    if (can_draw(candidate)) return candidate;
  }
  return std::nullopt;
}

void draw_report(const fs::path& python, const fs::path& folder, const fs::path& out) {
  // The build tree and an installation have the same layout.
  const fs::path script = program_folder().parent_path() / "share/parallax/reports/draw_report.py";
  if (!fs::exists(script)) throw RunError("cannot draw the report: {} is missing", script.string());
  const ExitStatus status = LocalLauncher().run(
      {python,
       {"-B", script.string(), fs::absolute(folder).string(), fs::absolute(out).string()},
       {},
       {}});
  if (status.code == kExitBadInput)
    throw InputError("cannot read the results in {}", folder.string());
  if (!status.succeeded())
    throw RunError("drawing the report failed: Python {}", status.describe());
}

}  // namespace parallax::suites
