#include "suites/harness/runner/files/temporary_folder.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <string>

#include "base/errors.hpp"
#include "base/file_record.hpp"

namespace parallax::suites {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kTemporaryPrefix = ".parallax-pending-";

/// The lock goes last, so that a folder which is half removed is still seen to be abandoned.
void remove_all_but_lock(const fs::path& folder) {
  std::error_code ignored;
  for (const fs::path& entry : std::vector<fs::path>(fs::directory_iterator(folder, ignored), {})) {
    if (!is_bookkeeping(entry)) fs::remove_all(entry, ignored);
  }
}

}  // namespace

TemporaryFolder::TemporaryFolder(const fs::path& parent) {
  remove_abandoned(parent, false);
  std::string name = parent / fmt::format("{}XXXXXX", kTemporaryPrefix);
  if (mkdtemp(name.data()) == nullptr)
    throw InputError("cannot write in the folder {}: {}", parent.string(), std::strerror(errno));
  path_ = name;
  const fs::perms around = fs::status(parent).permissions();
  if (std::error_code fixed; (around & fs::perms::sticky_bit) == fs::perms::none)
    fs::permissions(path_, around | fs::perms::owner_all, fixed);
  lock_.emplace(path_, "a temporary folder");
}

TemporaryFolder::~TemporaryFolder() {
  remove_all_but_lock(path_);
  lock_.reset();
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

void TemporaryFolder::remove_abandoned(const fs::path& parent, bool parent_is_locked) {
  std::error_code ignored;
  for (const fs::path& entry : std::vector<fs::path>(fs::directory_iterator(parent, ignored), {})) {
    struct stat status{};
    if (!entry.filename().string().starts_with(kTemporaryPrefix) ||
        lstat(entry.c_str(), &status) != 0 || !S_ISDIR(status.st_mode))
      continue;
    const OutputLock::State state = OutputLock::state_of(entry);
    if (parent_is_locked ? state == OutputLock::State::kBusy
                         : state != OutputLock::State::kAbandoned || status.st_uid != geteuid())
      continue;
    remove_all_but_lock(entry);
    fs::remove_all(entry, ignored);
  }
}

}  // namespace parallax::suites
