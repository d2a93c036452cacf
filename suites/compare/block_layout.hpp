#pragma once

#include <filesystem>
#include <optional>

#include "engine/io/unread_blocks.hpp"

// A block of a binary snapshot does not say whose values it holds. That is taken from the file's
// INFO block, or else from the block's label and its length in every file of the set.
namespace parallax::suites::compare {

struct Layout {
  unsigned types;  ///< A bit for each particle type that has rows.
  std::size_t columns;
  int bytes;  ///< Of a value: 4 or 8.
  bool whole = false;

  [[nodiscard]] bool has(int type) const { return (types >> type & 1U) != 0; }
  [[nodiscard]] std::uint64_t length_in(const io::UnreadBlocks& file) const;
};

struct ExtraBlock {
  std::string name;                   ///< Its label, if any; a usual one as in HDF5.
  std::optional<Layout> layout;       ///< None if it fits no particles.
  std::vector<std::uint64_t> starts;  ///< In each file.
};

/// `files` is empty for HDF5, and otherwise has an entry for each path.
std::vector<ExtraBlock> lay_out_blocks(const std::vector<std::filesystem::path>& paths,
                                       std::vector<io::UnreadBlocks> files);

}  // namespace parallax::suites::compare
