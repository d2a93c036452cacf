#include "base/io/shared_file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>

namespace parallax::io {

SharedFile::SharedFile(std::filesystem::path path, const Ranks& ranks, const LayOut& lay_out)
    : path_(std::move(path)), ranks_(ranks) {
  if (ranks_.leads()) {
    hdf5::naming_file(path_, [&] {
      hdf5::Object file = hdf5::Object::create_file(pending_.emplace(path_).partial());
      addresses_ = lay_out(file);
      file.close();
    });
  }
  ranks_.broadcast(addresses_);
  // Only for writing, so that a network file system sends back no bytes but this rank's own.
  descriptor_ = open(PendingFile::partial_of(path_).c_str(), O_WRONLY);
  if (descriptor_ < 0) fail_to_write(path_);
}

SharedFile::~SharedFile() {
  if (descriptor_ >= 0) ::close(descriptor_);
}

void SharedFile::write_bytes(std::uint64_t address, std::span<const std::byte> bytes) const {
  while (!bytes.empty()) {
    const ssize_t written =
        pwrite(descriptor_, bytes.data(), bytes.size(), static_cast<off_t>(address));
    if (written < 0) fail_to_write(path_);
    address += written;
    bytes = bytes.subspan(written);
  }
}

std::filesystem::path SharedFile::close() {
  // EINVAL: this file system has nothing to flush.
  if (fsync(descriptor_) != 0 && errno != EINVAL) fail_to_write(path_);
  if (::close(std::exchange(descriptor_, -1)) != 0) fail_to_write(path_);
  ranks_.meet();
  return PendingFile::partial_of(path_);
}

void SharedFile::publish() const {
  if (pending_) pending_->commit();
}

}  // namespace parallax::io
