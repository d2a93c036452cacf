#pragma once

#include "base/snapshot/binary/record_file.hpp"
#include "base/snapshot/file.hpp"

// What is known of a block from its label, and from a file's INFO block.
namespace parallax::snapshot {

/// That of the dataset which holds the same in HDF5, or else the label.
std::string name_of_label(const std::string& label);

/// Those that the codes give a block with this label, the likeliest first. `real_bytes` is the
/// file's precision. Zero columns stand for any number.
std::vector<Layout> layouts_of_label(const std::string& label, const File& file, int real_bytes);

/// For each block in order, its label and its layout, which is of bytes for an unknown number type.
using Info = std::vector<std::pair<std::string, Layout>>;

/// Empty unless the record is the INFO block of GADGET-3 or OpenGadget3.
Info read_info(RecordFile& records, const Record& record);

}  // namespace parallax::snapshot
