#pragma once

#include <filesystem>

// An outside code does not say which files it will write, so they are recorded when it has ended.
namespace parallax::suites::outside {

/// The suffix of the files in which run.sh notes how long each rank took.
inline constexpr const char* kTimingSuffix = ".time";

/// Whether that path, from the top of some results, is such a folder or lies in one. A changed file
/// there is in nobody's way, because `begin_work_folder` sets it aside.
bool is_in_work_folder(const std::filesystem::path& relative);

/// Removes what an earlier run recorded there, and notes the time. The folder is set aside under
/// another name if that run was killed, since its files cannot be told from the user's; and if one
/// of them has changed, or a snapshot or a timing is left that it did not record.
void begin_work_folder(const std::filesystem::path& work);

/// Records all that has been written there since.
void record_work_folder(const std::filesystem::path& work);

}  // namespace parallax::suites::outside
