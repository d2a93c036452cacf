#pragma once

#include <filesystem>
#include <functional>
#include <optional>

#include "base/file_record.hpp"

// The harness's results are a tree of folders, each with a FileRecord that also lists the folders
// below it. Whatever writes in that tree claims its file first, or --overwrite will leave it.
namespace parallax::suites {

/// Makes the folder and its record, and enters it in that of its parent, if that has one.
void make_own_folder(const std::filesystem::path& folder);

/// Claims a file for as long as it lives, if its folder is one of results.
class OwnFile {
 public:
  explicit OwnFile(const std::filesystem::path& file);

 private:
  FileRecord record_;
  std::optional<Claim> claim_;
};

/// Calls `visit` with the records of the harness and the engine in `folder`, and in the folders
/// that those list, the deepest first.
void for_each_record(const std::filesystem::path& folder,
                     const std::function<void(FileRecord&)>& visit);

/// Removes that file if it is recorded. Of a recorded folder it removes the recorded files, and the
/// folders that are then empty. Throws InputError if a run is at work in one.
void remove_own(const std::filesystem::path& path);

/// Gives `to` what a restart needs of the run in `from`: its newest checkpoint, and its logs.
void copy_for_restart(const std::filesystem::path& from, const std::filesystem::path& to);

}  // namespace parallax::suites
