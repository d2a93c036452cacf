#pragma once

#include <cerrno>
#include <filesystem>
#include <ios>
#include <string_view>

namespace parallax::io {

/// Throws RunError with the system's message for `cause`.
[[noreturn]] void fail_to_write(const std::filesystem::path& path, int cause = errno);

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

  static std::filesystem::path partial_of(const std::filesystem::path& path) {
    return path.string() + ".partial";
  }

  /// Where to write.
  [[nodiscard]] const std::filesystem::path& partial() const { return partial_; }

  void write(std::string_view bytes, std::ios::openmode mode = std::ios::trunc) const;
  /// The writer must have closed the file.
  void commit() const;

 private:
  std::filesystem::path path_, partial_;
};

}  // namespace parallax::io
