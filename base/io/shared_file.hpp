#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "base/hdf5.hpp"
#include "base/io/pending_file.hpp"
#include "base/ranks.hpp"

namespace parallax::io {

/// One HDF5 file that all ranks fill at once, with a serial HDF5 library: rank 0 lays it out, and
/// each rank writes its own bytes of the reserved datasets. It appears only when it is whole.
class SharedFile {
 public:
  /// Writes all that is small, and returns the addresses of the datasets that it has reserved.
  using LayOut = std::function<std::vector<std::uint64_t>(const hdf5::Object& file)>;

  SharedFile(std::filesystem::path path, const Ranks& ranks, const LayOut& lay_out);
  SharedFile(const SharedFile&) = delete;
  SharedFile& operator=(const SharedFile&) = delete;
  ~SharedFile();

  /// Into the dataset of that position among the addresses, from its element `first` on.
  template <class T>
  void write(std::size_t dataset, std::uint64_t first, std::span<const T> values) const {
    write_bytes(addresses_.at(dataset) + first * sizeof(T), std::as_bytes(values));
  }

  /// Returns when the parts of all ranks are on disk, with the file's name until `publish`.
  std::filesystem::path close();

  /// Does nothing but on rank 0.
  void publish() const;

 private:
  void write_bytes(std::uint64_t address, std::span<const std::byte> bytes) const;

  std::filesystem::path path_;
  const Ranks& ranks_;
  std::optional<PendingFile> pending_;
  std::vector<std::uint64_t> addresses_;
  int descriptor_ = -1;
};

}  // namespace parallax::io
