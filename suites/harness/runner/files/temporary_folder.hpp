#pragma once

#include <filesystem>
#include <optional>

#include "base/output_lock.hpp"

namespace parallax::suites {

/// A new folder inside `parent`, which is removed with this object or, after a kill, by the next
/// one made there. It is as open to others as `parent`, unless that is shared, as /tmp is.
class TemporaryFolder {
 public:
  explicit TemporaryFolder(
      const std::filesystem::path& parent = std::filesystem::temp_directory_path());
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  [[nodiscard]] std::filesystem::path path() const { return path_; }

  /// Removes those whose command has died. If `parent` is locked, none is just being made, so
  /// those without a lock of their own go too.
  static void remove_abandoned(const std::filesystem::path& parent, bool parent_is_locked);

 private:
  std::filesystem::path path_;
  std::optional<OutputLock> lock_;
};

}  // namespace parallax::suites
