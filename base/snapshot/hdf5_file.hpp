#pragma once

#include "base/snapshot/file.hpp"

namespace parallax::snapshot {

/// The attributes of all groups, and an array for each dataset. Those in /PartTypeN have that type.
File list_hdf5(const std::filesystem::path& path);

/// Reads only the attributes of /Header.
Attributes read_hdf5_header(const std::filesystem::path& path);

template <class T>
void read_dataset(const std::filesystem::path& path, const Array& array, Rows rows, T* values);

}  // namespace parallax::snapshot
