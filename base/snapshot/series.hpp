#pragma once

#include <filesystem>
#include <vector>

// Which files make a snapshot, and which snapshots make a run.
namespace parallax::snapshot {

/// The file that `name` stands for: itself, one of the set with that base name, or one of the only
/// snapshot in that folder. Throws InputError if there is none.
std::filesystem::path first_file(const std::filesystem::path& name);

/// All `count` files of the set that `member` is in. Throws InputError if one is missing.
std::vector<std::filesystem::path> files_of_set(const std::filesystem::path& member, int count);

/// A path that is the same for all files of one snapshot.
std::filesystem::path identity_of(const std::filesystem::path& file);

/// The files in a folder and in the folders of its sets, in the order of their numbers.
std::vector<std::filesystem::path> files_in(const std::filesystem::path& folder);

/// One file of each snapshot among `files_in(folder)`.
std::vector<std::filesystem::path> snapshots_in(const std::filesystem::path& folder);

}  // namespace parallax::snapshot
