#include "suites/harness/output_folder.hpp"

#include <fmt/format.h>

#include <fstream>
#include <set>

#include "engine/core/errors.hpp"
#include "suites/launch/text_file.hpp"

namespace parallax::suites {
namespace {

namespace fs = std::filesystem;

constexpr const char* kManifest = ".parallax-output";

/// The entries of the folder that its manifest names. A line such as ".." matches none.
std::set<std::string> earlier_results(const fs::path& folder) {
  std::set<std::string> listed;
  std::ifstream manifest(folder / kManifest);
  for (std::string line; std::getline(manifest, line);) listed.insert(line);
  std::set<std::string> present;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    if (listed.contains(entry.path().filename())) present.insert(entry.path().filename());
  }
  return present;
}

}  // namespace

void prepare_output_folder(const fs::path& folder, const std::vector<std::string>& entries,
                           bool overwrite) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (error)
    throw InputError("cannot create the folder '{}': {}", folder.string(), error.message());

  const std::set<std::string> earlier = earlier_results(folder);
  if (!earlier.empty() && !overwrite) {
    throw InputError("{} holds earlier results; choose another folder or add --overwrite",
                     folder.string());
  }
  for (const std::string& entry : entries) {
    if (!earlier.contains(entry) && fs::exists(fs::symlink_status(folder / entry))) {
      throw InputError("{} is in the way and no suite wrote it; move it or choose another folder",
                       (folder / entry).string());
    }
  }
  for (const std::string& entry : earlier) fs::remove_all(folder / entry);
  try {
    write_text_file(folder / kManifest, fmt::format("{}\n", fmt::join(entries, "\n")));
  } catch (const RunError&) {
    throw InputError("cannot write in the folder {}", folder.string());
  }
}

}  // namespace parallax::suites
