#include "base/file_record.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <fstream>
#include <string_view>

#include "base/errors.hpp"
#include "base/io/pending_file.hpp"
#include "base/io/sha256.hpp"
#include "base/log.hpp"

namespace parallax {
namespace {

namespace fs = std::filesystem;

constexpr std::array kRecordNames{".parallax-run", ".parallax-files", ".parallax-results"};
constexpr std::string_view kRecordHeader = "# format_version 1";
constexpr std::string_view kPartialSuffix = ".partial";

// A line is a state and a name, and a later line overrides an earlier one. The state of a finished
// file is SIZE,TIME,HASH, where the hash may be empty.
constexpr const char* kClaimed = "claimed";
constexpr const char* kGone = "gone";
constexpr const char* kFolderState = "folder";

// Rank 0 finishes the files of all ranks at once, so their sum has a limit too.
constexpr std::uintmax_t kMaxHashedFile = 32 << 20;
constexpr std::uintmax_t kMaxHashedAtOnce = 4 * kMaxHashedFile;
constexpr std::size_t kKeptHashDigits = 32;

/// The state of a path as a record spells it, but without the hash.
std::string state_on_disk(const fs::path& path) {
  struct stat status{};
  if (lstat(path.c_str(), &status) != 0) return kGone;
  if (S_ISREG(status.st_mode))
    return fmt::format("{},{}.{:09},", status.st_size, status.st_mtim.tv_sec,
                       status.st_mtim.tv_nsec);
  return S_ISDIR(status.st_mode) ? kFolderState : "link";
}

/// Empty if the file is larger than `limit`, or cannot be read.
std::string hash_of_small_file(const fs::path& path, std::uintmax_t limit = kMaxHashedFile) {
  try {
    return fs::file_size(path) > limit ? "" : io::sha256(path).substr(0, kKeptHashDigits);
  } catch (const std::runtime_error&) {
    return "";
  }
}

/// The state with a hash, if the file fits in `allowance`, which is then reduced by its size.
std::string state_to_record(const fs::path& path, std::uintmax_t& allowance) {
  std::string state = state_on_disk(path);
  if (!state.ends_with(',')) return state;
  const std::string hash = hash_of_small_file(path, std::min(allowance, kMaxHashedFile));
  if (!hash.empty()) allowance -= std::min<std::uintmax_t>(allowance, std::stoull(state));
  return state + hash;
}

std::string_view size_in(std::string_view state) { return state.substr(0, state.find(',')); }

/// Whether a file has its recorded size and another time, so that only its content can tell.
bool differs_in_time(const std::string& recorded, const std::string& found) {
  return found.ends_with(',') && size_in(recorded) == size_in(found) &&
         !recorded.starts_with(found);
}

bool is_recordable(const std::string& name) {
  return !name.empty() && name != "." && name != ".." && !is_bookkeeping(name) &&
         name.find_first_of(std::string_view("/\n\0", 3)) == std::string::npos;
}

void append_to_record(const fs::path& path, std::string text, bool durable) {
  const int file = open(path.c_str(), O_RDWR | O_APPEND | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0666);
  bool written = file >= 0;
  if (written) {
    flock(file, LOCK_EX);  // Several ICs may be made in one folder at once.
    const off_t size = lseek(file, 0, SEEK_END);
    char last = '\n';
    if (size == 0) {
      text = fmt::format("{}\n{}", kRecordHeader, text);
    } else if (pread(file, &last, 1, size - 1) == 1 && last != '\n') {
      text.insert(0, "/\n");  // The slash voids a line that a full disk has cut short.
    }
    errno = ENOSPC;
    written = write(file, text.data(), text.size()) == std::ssize(text);
    if (written && durable) fdatasync(file);
  }
  const int cause = errno;
  if (file >= 0) close(file);
  if (!written) io::fail_to_write(path, cause);
}

fs::path record_beside(const fs::path& folder) {
  return folder.parent_path() /
         fmt::format("{}-{}", kRecordNames.back(), folder.filename().string());
}

/// A folder that still holds something keeps its records.
void remove_if_only_records(const fs::path& folder) {
  const std::vector<fs::path> left(fs::directory_iterator(folder), {});
  const auto is_record = [](const fs::path& file) {
    return std::ranges::any_of(
        kRecordNames, [&](const char* name) { return file.filename().string().starts_with(name); });
  };
  if (!std::ranges::all_of(left, is_record)) return;
  for (const fs::path& file : left) fs::remove(file);
  if (std::error_code in_use; fs::remove(folder, in_use)) fs::remove(record_beside(folder));
}

}  // namespace

bool is_bookkeeping(const fs::path& path) {
  return path.filename().string().starts_with(".parallax-");
}

fs::path set_aside(const fs::path& path, const char* suffix) {
  fs::path aside = path;
  while (fs::exists(fs::symlink_status(aside))) aside += suffix;
  fs::rename(path, aside);
  return aside;
}

FileRecord::FileRecord(fs::path folder, Writer writer)
    : folder_(folder.has_filename() ? std::move(folder) : folder.parent_path()),
      file_(folder_ / kRecordNames[static_cast<int>(writer)]),
      writer_(writer) {
  std::error_code missing;
  if (writer == Writer::kHarness && fs::exists(fs::symlink_status(record_beside(folder_), missing)))
    file_ = record_beside(folder_);
  const fs::file_status status = fs::symlink_status(file_, missing);
  exists_ = fs::exists(status);
  if (!exists_) return;
  std::ifstream lines;
  if (fs::is_regular_file(status)) lines.open(file_);
  std::string line;
  if (!lines.is_open() || (std::getline(lines, line) && line != kRecordHeader)) {
    throw InputError("{} is no record of files that this version can read: choose another folder",
                     file_.string());
  }
  while (std::getline(lines, line) && !lines.eof()) {
    const std::size_t blank = line.find(' ');
    if (blank != std::string::npos) set(line.substr(blank + 1), line.substr(0, blank));
  }
  unsaved_.clear();
}

bool FileRecord::lists_folder(const std::string& name) const {
  return lists(name) && states_.at(name) == kFolderState;
}

bool FileRecord::owns(const std::string& name) const {
  auto entry = states_.find(name);
  if (entry == states_.end() && name.ends_with(kPartialSuffix)) {
    entry = states_.find(name.substr(0, name.size() - kPartialSuffix.size()));
    if (entry != states_.end() && entry->second != kClaimed) return false;
  }
  if (entry == states_.end()) return false;
  if (entry->second == kClaimed) return fs::is_regular_file(fs::symlink_status(folder_ / name));
  const std::string &recorded = entry->second, found = state_on_disk(folder_ / name);
  if (!differs_in_time(recorded, found)) return recorded.starts_with(found);
  return recorded.ends_with(',') ||
         recorded.substr(recorded.rfind(',') + 1) == hash_of_small_file(folder_ / name);
}

bool FileRecord::doubts(const std::string& name) const {
  return lists(name) && states_.at(name).ends_with(',') &&
         differs_in_time(states_.at(name), state_on_disk(folder_ / name));
}

void FileRecord::set_aside_in_doubt(const std::string& name) const {
  const fs::path aside = set_aside(folder_ / name);
  logging::warn("{} has been copied or changed since Parallax wrote it, and is kept as {}",
                (folder_ / name).string(), aside.filename().string());
}

FileRecord::Names FileRecord::files() const {
  Names names;
  for (const auto& [name, state] : states_) {
    if (state != kFolderState && owns(name)) names.push_back(name);
    const std::string partial = name + std::string(kPartialSuffix);
    if (state == kClaimed && !lists(partial) && owns(partial)) names.push_back(partial);
  }
  return names;
}

FileRecord::Names FileRecord::folders() const {
  Names names;
  for (const auto& [name, state] : states_) {
    if (state == kFolderState && owns(name)) names.push_back(name);
  }
  return names;
}

FileRecord::Names FileRecord::replaced() const {
  Names names;
  for (const auto& entry : states_) {
    if (!owns(entry.first) && state_on_disk(folder_ / entry.first) != kGone)
      names.push_back(entry.first);
  }
  return names;
}

void FileRecord::refuse(const std::string& name) const {
  throw InputError(
      "{} is in the way, and {}: move it, or choose another place for the output",
      (folder_ / name).string(),
      lists(name) ? "has changed since Parallax wrote it" : "Parallax has no record of writing it");
}

void FileRecord::require_free(const std::string& name) const {
  const std::string found = state_on_disk(folder_ / name);
  if (found != kGone && (found == kFolderState || !owns(name))) refuse(name);
  // A folder of this name is in no danger: the write fails.
  const std::string partial = name + std::string(kPartialSuffix);
  const std::string begun = state_on_disk(folder_ / partial);
  if (begun != kGone && begun != kFolderState && !owns(partial)) refuse(partial);
}

void FileRecord::claim(const Names& names) {
  for (const std::string& name : names) require_free(name);
  for (const std::string& name : names) {
    if (doubts(name)) set_aside_in_doubt(name);
    set(name, kClaimed);
  }
  save();
}

void FileRecord::finish(const Names& names) {
  std::uintmax_t allowance = kMaxHashedAtOnce;
  for (const std::string& name : names) {
    // A killed child process may have left a partial file, which no claim will cover after this.
    const std::string partial = name + std::string(kPartialSuffix);
    if (owns(partial)) fs::remove(folder_ / partial);
    set(name, state_to_record(folder_ / name, allowance));
  }
  save();
}

void FileRecord::claim_folder(const std::string& name) {
  const std::string found = state_on_disk(folder_ / name);
  if (found != kGone && found != kFolderState) refuse(name);
  set(name, kFolderState);
  save();
}

void FileRecord::adopt(const std::string& name) {
  std::uintmax_t allowance = kMaxHashedFile;
  if (is_recordable(name)) set(name, state_to_record(folder_ / name, allowance));
}

void FileRecord::remove(const Names& names) {
  if (names.empty()) return;
  for (const std::string& name : names) {
    if (!owns(name)) continue;
    if (lists_folder(name)) {
      remove_if_only_records(folder_ / name);
    } else if (doubts(name)) {
      set_aside_in_doubt(name);
    } else {
      fs::remove(folder_ / name);
    }
  }
  for (const std::string& name : names) {
    if (state_on_disk(folder_ / name) == kGone && !owns(name + std::string(kPartialSuffix)))
      states_.erase(name);
  }
  compact();
}

void FileRecord::remove_partial_files() {
  Names names = files();
  std::erase_if(names, [](const std::string& name) { return !name.ends_with(kPartialSuffix); });
  remove(names);
}

void FileRecord::set(const std::string& name, const std::string& state) {
  if (!is_recordable(name) || state == (lists(name) ? states_[name] : kGone)) return;
  if (state == kGone) {
    states_.erase(name);
  } else {
    states_[name] = state;
  }
  unsaved_ += fmt::format("{} {}\n", state, name);
}

void FileRecord::save() {
  if (exists_ && unsaved_.empty()) return;
  // Scripts read every file in a folder such as tables/, so its record is kept outside it.
  if (!exists_ && writer_ == Writer::kHarness &&
      FileRecord(folder_.parent_path(), writer_).lists_folder(folder_.filename()))
    file_ = record_beside(folder_);
  // A run must restart after a power cut, so its claims reach the disk before its files do.
  append_to_record(file_, unsaved_,
                   writer_ == Writer::kRun && unsaved_.find(kClaimed) != std::string::npos);
  unsaved_.clear();
  exists_ = true;
}

void FileRecord::compact() {
  if (!exists_) save();
  std::string text;
  for (const auto& [name, state] : states_) text += fmt::format("{} {}\n", state, name);
  const fs::path next = file_.string() + std::string(kPartialSuffix);
  fs::remove(next);
  append_to_record(next, text, writer_ == Writer::kRun);
  fs::rename(next, file_);
  unsaved_.clear();
}

Claim::Claim(FileRecord& record, FileRecord::Names names)
    : record_(record), names_(std::move(names)) {
  record_.claim(names_);
}

Claim::~Claim() {
  try {
    record_.finish(names_);
  } catch (const std::exception& error) {
    logging::warn("{}", error.what());  // The claim stands, as it does after a kill.
  }
}

}  // namespace parallax
