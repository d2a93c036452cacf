#include "base/io/pending_file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cstring>
#include <fstream>

#include "base/errors.hpp"

namespace parallax::io {

void fail_to_write(const std::filesystem::path& path, int cause) {
  throw RunError("{}: cannot write: {}", path.string(), std::strerror(cause));
}

void flush_to_disk(const std::filesystem::path& path) {
  const int file = open(path.c_str(), O_RDONLY);
  // EINVAL: this file system has nothing to flush.
  const int failure = file < 0 || (fsync(file) != 0 && errno != EINVAL) ? errno : 0;
  if (file >= 0) close(file);
  if (failure != 0) fail_to_write(path, failure);
}

PendingFile::~PendingFile() {
  std::error_code ignored;
  std::filesystem::remove(partial_, ignored);
}

void PendingFile::write(std::string_view bytes, std::ios::openmode mode) const {
  std::ofstream file(partial_, mode);
  file << bytes;
  file.close();
  if (!file) fail_to_write(path_);
}

void PendingFile::commit() const {
  flush_to_disk(partial_);
  std::filesystem::rename(partial_, path_);
  flush_to_disk(std::filesystem::absolute(path_).parent_path());
}

}  // namespace parallax::io
