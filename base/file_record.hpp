#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace parallax {

/// Each kind of writer keeps its own record, so replacing a run spares an IC in the same folder.
enum class Writer : std::uint8_t { kRun, kSingleFile, kHarness };

/// Whether the name is that of a lock, a record or a temporary folder. These are never recorded.
bool is_bookkeeping(const std::filesystem::path& path);

/// Renames `path` by adding `suffix` until the name is free, and returns the new name.
std::filesystem::path set_aside(const std::filesystem::path& path,
                                const char* suffix = ".superseded");

/// The files that Parallax has written in one folder. It removes or replaces no others.
///
/// A name is claimed before its file is written, so the record is whole after a kill. When the
/// file is finished its size and time are added, which tell it from a later file of that name, and
/// unless it is large a hash, which shows a copy to be the same. The record holds plain names and
/// follows no link, so it cannot reach outside its folder.
class FileRecord {
 public:
  using Names = std::vector<std::string>;

  /// Reads the record, if there is one.
  FileRecord(std::filesystem::path folder, Writer writer);

  [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }
  [[nodiscard]] bool exists() const { return exists_; }
  [[nodiscard]] bool lists(const std::string& name) const { return states_.contains(name); }
  [[nodiscard]] bool lists_folder(const std::string& name) const;

  /// Whether the file or folder is there, as recorded. NAME.partial goes with a claim of NAME.
  [[nodiscard]] bool owns(const std::string& name) const;

  /// Whether only the size shows a file to be the recorded one: its time differs, and it was too
  /// large to hash. It may be a copy or someone else's file, so `claim` and `remove` set it aside.
  [[nodiscard]] bool doubts(const std::string& name) const;

  /// The names of the files and folders that the record owns.
  [[nodiscard]] Names files() const;
  [[nodiscard]] Names folders() const;

  /// Recorded names under which something else now lies.
  [[nodiscard]] Names replaced() const;

  /// Throws InputError if writing that file would replace one that it does not own.
  void require_free(const std::string& name) const;

  /// Call it before writing. Throws as `require_free` does.
  void claim(const Names& names);

  /// Call it after writing, or after failing to.
  void finish(const Names& names);

  /// The folder need not exist yet. Throws InputError if a file or a link has its name.
  void claim_folder(const std::string& name);

  /// Records whatever has this name as owned. The next change, or `save`, writes that to disk.
  void adopt(const std::string& name);

  /// Removes the owned ones among `names`; a folder only if nothing but records is left in it.
  void remove(const Names& names);

  /// Removes what a killed command had half written. Call it only under the folder's lock.
  void remove_partial_files();

  /// Makes the record, if there is none.
  void save();

 private:
  void set(const std::string& name, const std::string& state);
  void set_aside_in_doubt(const std::string& name) const;
  void compact();
  [[noreturn]] void refuse(const std::string& name) const;

  std::filesystem::path folder_, file_;
  Writer writer_;
  bool exists_ = false;
  std::map<std::string, std::string> states_;
  std::string unsaved_;
};

/// Claims files for as long as they are being written.
class Claim {
 public:
  Claim(FileRecord& record, FileRecord::Names names);
  Claim(const Claim&) = delete;
  Claim& operator=(const Claim&) = delete;
  ~Claim();

 private:
  FileRecord& record_;
  FileRecord::Names names_;
};

}  // namespace parallax
