#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace parallax {

/// Keeps other commands from writing the same output, where the file system has locks. Children
/// inherit the lock, so it also holds for a run that outlives this process.
///
/// It is a file and not the folder itself, because NFS shares only the locks of files among nodes.
class OutputLock {
 public:
  /// Makes `folder`, and locks it, or only the file of that name in it. Throws InputError if it is
  /// locked, or cannot be written. `key` is the option that chose it.
  OutputLock(const std::filesystem::path& folder, std::string_view key,
             const std::string& only_file = "");
  OutputLock(const OutputLock&) = delete;
  OutputLock& operator=(const OutputLock&) = delete;

  /// Also removes the folders that it made, if nothing was written in them.
  ~OutputLock();

  /// False on a file system without locks.
  [[nodiscard]] bool held() const { return held_; }

  enum class State : std::uint8_t { kUnknown, kBusy, kAbandoned };

  /// The state of a folder that this process has not locked. A killed command leaves it abandoned.
  static State state_of(const std::filesystem::path& folder);

  /// Throws InputError if that folder, or a file in it, is busy. Removes abandoned locks.
  static void require_idle(const std::filesystem::path& folder);

 private:
  std::filesystem::path file_;
  std::vector<std::filesystem::path> made_;  ///< The innermost first.
  int descriptor_ = -1;
  bool held_ = false;
};

}  // namespace parallax
