#include "base/io/pending_file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "base/errors.hpp"

namespace parallax::io {

void flush_to_disk(const std::filesystem::path& path) {
  const int file = open(path.c_str(), O_RDONLY);
  // EINVAL: this file system has nothing to flush.
  const int failure = file < 0 || (fsync(file) != 0 && errno != EINVAL) ? errno : 0;
  if (file >= 0) close(file);
  if (failure != 0) throw RunError("{}: cannot write: {}", path.string(), std::strerror(failure));
}

PendingFile::~PendingFile() {
  std::error_code ignored;
  std::filesystem::remove(partial_, ignored);
}

void PendingFile::commit() const {
  flush_to_disk(partial_);
  std::filesystem::rename(partial_, path_);
  flush_to_disk(std::filesystem::absolute(path_).parent_path());
}

}  // namespace parallax::io
