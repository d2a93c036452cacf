#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace parallax::io {

/// The blocks of one file in format 1 or 2 that the reader has no use for, and that are not empty.
struct UnreadBlocks {
  struct Block {
    std::string label;    ///< Empty in format 1.
    std::uint64_t start;  ///< Of its values, in bytes.
    std::uint32_t bytes;
  };

  std::vector<Block> blocks;
  std::vector<std::uint64_t> counts;  ///< The file's particles of each type.
  int real_bytes = 4;                 ///< Of a component of a velocity.
  bool swapped = false;
};

}  // namespace parallax::io
