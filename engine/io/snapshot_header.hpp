#pragma once

#include <cstdint>
#include <vector>

#include "engine/io/hdf5.hpp"
#include "engine/io/snapshot.hpp"

namespace parallax::io {

/// All that one HDF5 file says of itself. The vectors have one entry per particle type.
struct FileHeader {
  SnapshotHeader snapshot;
  int files_in_set = 1;
  std::vector<std::uint64_t> in_file;
  std::vector<std::uint64_t> in_set;  ///< All zero where the writer left them out.
  std::vector<double> mass_table;
};

FileHeader read_file_header(const hdf5::Object& file);

}  // namespace parallax::io
