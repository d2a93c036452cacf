#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace parallax::suites {

/// One file for each snapshot that `inputs` name, however often. An input is a file, the base name
/// of a set, or a run's folder. Throws InputError if one names no snapshot.
std::vector<std::filesystem::path> find_snapshots(const std::vector<std::filesystem::path>& inputs);

/// The status in a folder's run.json, such as "completed". It is empty without that file.
std::string recorded_status(const std::filesystem::path& folder);

}  // namespace parallax::suites
