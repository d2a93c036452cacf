#include "base/output_lock.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <tuple>

#include "base/errors.hpp"

namespace parallax {
namespace {

namespace fs = std::filesystem;

constexpr const char* kLockName = ".parallax-lock";
constexpr std::size_t kLongestLockedName = 200;

int open_lock(const fs::path& file, int flags) {
  const int descriptor = open(file.c_str(), O_RDWR | O_NOFOLLOW | flags, 0666);
  if (descriptor >= 0 || errno != EACCES) return descriptor;
  const int of_a_colleague = open(file.c_str(), O_RDONLY | O_NOFOLLOW);
  errno = EACCES;
  return of_a_colleague;
}

/// Whether `file` is still the open file: the last holder of the lock may have removed it.
bool still_names(const fs::path& file, int descriptor) {
  struct stat named{};
  struct stat opened{};
  return lstat(file.c_str(), &named) == 0 && fstat(descriptor, &opened) == 0 &&
         named.st_ino == opened.st_ino;
}

[[noreturn]] void refuse_busy(const fs::path& lock, const fs::path& output) {
  std::string holder;
  std::getline(std::ifstream(lock), holder);
  throw InputError(
      "another parallax{}, or a run that it started, is at work in {}: wait for it, or choose "
      "another place for the output",
      holder.empty() ? "" : fmt::format(" ({:.100})", holder), output.string());
}

void sign_lock(int descriptor) {
  std::array<char, 256> host{};
  gethostname(host.data(), host.size() - 1);
  const std::string holder = fmt::format("process {} on {}\n", getpid(), host.data());
  std::ignore = write(descriptor, holder.data(), holder.size());
}

OutputLock::State state_of_lock(const fs::path& file) {
  using State = OutputLock::State;
  const int descriptor = open_lock(file, O_CLOEXEC);
  if (descriptor < 0) return State::kUnknown;
  State state = State::kUnknown;
  // An empty lock file is just being taken, or its file system has no locks.
  if (lseek(descriptor, 0, SEEK_END) > 0) {
    if (flock(descriptor, LOCK_SH | LOCK_NB) == 0) {
      state = State::kAbandoned;
    } else if (errno == EWOULDBLOCK) {
      state = State::kBusy;
    }
  }
  close(descriptor);
  return state;
}

}  // namespace

OutputLock::OutputLock(const fs::path& folder, std::string_view key, const std::string& only_file)
    : file_(folder / (kLockName +
                      (only_file.empty() ? "" : "-" + only_file.substr(0, kLongestLockedName)))) {
  std::error_code error;
  for (fs::path part = folder;
       part.has_relative_path() && !fs::exists(fs::symlink_status(part, error));
       part = part.parent_path())
    made_.push_back(part);
  for (;;) {
    fs::create_directories(folder, error);
    descriptor_ = error ? -1 : open_lock(file_, O_CREAT);
    if (descriptor_ < 0) {
      throw InputError("{}: cannot write in the folder {}: {}", key, folder.string(),
                       error ? error.message() : std::strerror(errno));
    }
    held_ = flock(descriptor_, LOCK_EX | LOCK_NB) == 0;
    const bool busy = !held_ && errno == EWOULDBLOCK;
    if (!busy && (!held_ || still_names(file_, descriptor_))) break;
    close(descriptor_);
    if (busy) refuse_busy(file_, only_file.empty() ? folder : folder / only_file);
  }
  if (held_) sign_lock(descriptor_);
}

OutputLock::~OutputLock() {
  if (still_names(file_, descriptor_)) unlink(file_.c_str());
  close(descriptor_);
  for (const fs::path& folder : made_) rmdir(folder.c_str());
}

OutputLock::State OutputLock::state_of(const fs::path& folder) {
  return state_of_lock(folder / kLockName);
}

void OutputLock::require_idle(const fs::path& folder) {
  for (const fs::path& file : std::vector<fs::path>(fs::directory_iterator(folder), {})) {
    if (!file.filename().string().starts_with(kLockName)) continue;
    const State state = state_of_lock(file);
    if (state == State::kBusy) refuse_busy(file, folder);
    if (state == State::kAbandoned) fs::remove(file);
  }
}

}  // namespace parallax
