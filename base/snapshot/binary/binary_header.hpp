#pragma once

#include "base/snapshot/attributes.hpp"
#include "base/snapshot/binary/record_file.hpp"

namespace parallax::snapshot {

/// Whether any known code writes a header of this size.
bool is_header_size(std::uint64_t bytes);

/// The fields of a header, under their names in HDF5.
Attributes decode_header(RecordFile& records, const Record& header);

}  // namespace parallax::snapshot
