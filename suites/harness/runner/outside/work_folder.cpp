#include "suites/harness/runner/outside/work_folder.hpp"

#include <sys/stat.h>

#include <algorithm>
#include <cstdio>
#include <utility>

#include "base/errors.hpp"
#include "suites/harness/runner/files/own_files.hpp"
#include "suites/harness/runner/files/text_file.hpp"
#include "suites/harness/runner/outside/placeholders.hpp"

namespace parallax::suites::outside {
namespace {

namespace fs = std::filesystem;

constexpr const char* kBegunMark = ".parallax-begun";

/// The time of the last change by the file system's clock, which `cp -p` and `mv` cannot set back.
std::pair<std::int64_t, std::int64_t> last_change_of(const fs::path& path) {
  struct stat status{};
  lstat(path.c_str(), &status);
  return {status.st_ctim.tv_sec, status.st_ctim.tv_nsec};
}

void record_newer_files(const fs::path& folder, const fs::path& mark) {
  make_own_folder(folder);
  FileRecord record(folder, Writer::kHarness);
  for (const fs::path& entry : std::vector<fs::path>(fs::directory_iterator(folder), {})) {
    if (is_bookkeeping(entry) || last_change_of(entry) < last_change_of(mark)) continue;
    if (fs::is_directory(fs::symlink_status(entry))) {
      record_newer_files(entry, mark);
    } else {
      record.adopt(entry.filename());
    }
  }
  record.save();
}

/// Whether the code would write over, or Parallax read, a file that is not recorded.
bool holds_something_in_the_way(const fs::path& work) {
  const fs::path output = work / kOutputFolder;
  bool found =
      fs::is_directory(output) && !std::all_of(fs::directory_iterator(output), {}, is_bookkeeping);
  found |= std::any_of(fs::directory_iterator(work), {},
                       [](const fs::path& file) { return file.extension() == kTimingSuffix; });
  for_each_record(work, [&](const FileRecord& record) { found |= !record.replaced().empty(); });
  return found;
}

}  // namespace

bool is_in_work_folder(const fs::path& relative) {
  return std::find(relative.begin(), relative.end(), kWorkFolder) != relative.end();
}

void begin_work_folder(const fs::path& work) {
  remove_own(work);
  if (fs::exists(work / kBegunMark)) {
    fmt::print(stderr, "parallax: what an interrupted run left is now in {}\n",
               set_aside(work, ".interrupted").string());
  } else if (fs::is_directory(fs::symlink_status(work)) && holds_something_in_the_way(work)) {
    fmt::print(stderr, "parallax: what has changed since the code last ran is now in {}\n",
               set_aside(work).string());
  }
  make_own_folder(work / kOutputFolder);
  write_text_file(work / kBegunMark, "");
}

void record_work_folder(const fs::path& work) {
  if (!fs::exists(work / kBegunMark)) return;
  record_newer_files(work, work / kBegunMark);
  fs::remove(work / kBegunMark);
}

}  // namespace parallax::suites::outside
