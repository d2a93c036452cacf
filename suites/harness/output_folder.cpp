#include "suites/harness/output_folder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <set>

#include "base/errors.hpp"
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

/// Whether `file`, or a link or folder on the way to it, is `entry`.
bool leads_through(const fs::path& file, const fs::path& entry) {
  for (fs::path part : {fs::absolute(file), fs::canonical(file)}) {
    for (; part.has_relative_path(); part = part.parent_path()) {
      if (fs::canonical(part.parent_path()) / part.filename() == entry) return true;
    }
  }
  return false;
}

}  // namespace

void check_output_folder(const fs::path& folder, const std::vector<std::string>& entries,
                         bool overwrite, const std::vector<fs::path>& inputs) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (error)
    throw InputError("cannot create the folder '{}': {}", folder.string(), error.message());

  const std::set<std::string> earlier = earlier_results(folder);
  for (const std::string& entry : earlier) {
    for (const fs::path& input : inputs) {
      if (leads_through(input, fs::canonical(folder) / entry)) {
        throw InputError("the input {} is among the earlier results in {}; choose another folder",
                         input.string(), folder.string());
      }
    }
  }
  if (!earlier.empty() && !overwrite) {
    throw InputError("{} holds earlier results; choose another folder or add --overwrite",
                     folder.string());
  }
  for (const std::string& entry : entries) {
    if (!earlier.contains(entry) && fs::exists(fs::symlink_status(folder / entry))) {
      throw InputError(
          "{} is in the way and Parallax did not write it; move it or choose another folder",
          (folder / entry).string());
    }
  }
}

bool holds_only(const fs::path& folder, const std::vector<std::string>& entries) {
  return std::ranges::all_of(earlier_results(folder), [&](const std::string& entry) {
    return std::ranges::count(entries, entry) > 0;
  });
}

void prepare_output_folder(const fs::path& folder, const std::vector<std::string>& entries,
                           bool overwrite) {
  check_output_folder(folder, entries, overwrite);
  for (const std::string& entry : earlier_results(folder)) fs::remove_all(folder / entry);
  try {
    write_text_file(folder / kManifest, fmt::format("{}\n", fmt::join(entries, "\n")));
  } catch (const RunError&) {
    throw InputError("cannot write in the folder {}", folder.string());
  }
}

}  // namespace parallax::suites
