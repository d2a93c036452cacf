#pragma once

#include <filesystem>

namespace parallax::io {

/// Returns when the file or folder is safe from a power cut.
void flush_to_disk(const std::filesystem::path& path);

/// A file that gets its name only when it is whole and on disk. Until then it lies beside that
/// name, and it is removed if it is never finished.
class PendingFile {
 public:
  explicit PendingFile(const std::filesystem::path& path)
      : path_(path), partial_(partial_of(path)) {}
  PendingFile(const PendingFile&) = delete;
  PendingFile& operator=(const PendingFile&) = delete;
  ~PendingFile();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

  static std::filesystem::path partial_of(const std::filesystem::path& path) {
    return path.string() + ".partial";
  }

  /// Where to write.
  [[nodiscard]] const std::filesystem::path& partial() const { return partial_; }

  /// The writer must have closed the file.
  void commit() const;

 private:
  std::filesystem::path path_, partial_;
};

}  // namespace parallax::io
