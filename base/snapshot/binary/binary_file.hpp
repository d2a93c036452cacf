#pragma once

#include <istream>

#include "base/snapshot/file.hpp"

// The formats of the GADGET-2 user guide, section 6. Format 1 has its blocks in a fixed order;
// format 2 has a record with a label before each.
namespace parallax::snapshot {

/// Whether a file starts like one of format 1 or 2.
bool is_binary(std::istream& stream);

Attributes read_binary_header(std::istream& stream);

/// Each array is known to lie inside the file. A block of unknown layout is an array of bytes.
File list_binary(std::istream& stream, const Layouts& layouts);

template <class T>
void read_block(std::istream& stream, bool swapped, const Array& array, Rows rows, T* values);

}  // namespace parallax::snapshot
