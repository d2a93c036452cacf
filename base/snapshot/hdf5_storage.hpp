#pragma once

#include <filesystem>

#include "base/hdf5.hpp"

namespace parallax::snapshot {

/// HDF5 gives zeros, and no error, for values that were never written and for those of a virtual
/// dataset whose source is gone. This throws InputError for both. `path` is the dataset's file,
/// and `depth` counts the virtual datasets that led to it.
void require_written(const hdf5::Object& dataset, const std::filesystem::path& path, int depth = 0);

}  // namespace parallax::snapshot
