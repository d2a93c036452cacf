#pragma once

#include <filesystem>

// An outside code does not say which files it will write, so they are recorded when it has ended.
namespace parallax::suites::outside {

/// Removes what an earlier run recorded there, and notes the time. If that run was killed, its
/// files cannot be told from the user's, and the folder is set aside under another name. Throws
/// InputError if a file is left in the folder of its snapshots.
void begin_work_folder(const std::filesystem::path& work);

/// Records all that has been written there since.
void record_work_folder(const std::filesystem::path& work);

}  // namespace parallax::suites::outside
