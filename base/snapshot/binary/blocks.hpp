#pragma once

#include "base/snapshot/binary/record_file.hpp"
#include "base/snapshot/file.hpp"

namespace parallax::snapshot {

/// Gives `file`, whose counts are known, the arrays of these blocks. A block does not say whose
/// values it holds. That is taken from `stated`, the INFO block, its label, or its place in the
/// fixed part of format 1, and never from its length alone.
void add_arrays(RecordFile& records, std::vector<Record> blocks, bool labelled,
                const Layouts& stated, File& file);

}  // namespace parallax::snapshot
