#pragma once

#include "base/snapshot/binary/record_file.hpp"
#include "base/snapshot/file.hpp"

// What is known of a block from its label, and from a file's INFO block.
namespace parallax::snapshot {

/// The name of the HDF5 dataset that holds the same field, or else the label itself.
std::string name_of_label(const std::string& label);

/// The layouts that the codes give a block with this label, the likeliest first. `real_bytes` is
/// the file's precision. Zero columns stand for any number.
std::vector<Layout> layouts_of_label(const std::string& label, const File& file, int real_bytes);

/// Each block's label and layout, in order. A block of unknown number type is laid out as bytes.
using Info = std::vector<std::pair<std::string, Layout>>;

/// Empty unless the record is the INFO block of GADGET-3 or OpenGadget3.
Info read_info(RecordFile& records, const Record& record);

}  // namespace parallax::snapshot
