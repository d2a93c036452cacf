#pragma once

#include <cstdint>
#include <filesystem>
#include <istream>
#include <vector>

#include "engine/io/share.hpp"
#include "engine/io/snapshot.hpp"

// One file of a snapshot. Each reader appends its particles, with the fields that it finds, and
// throws InputError if it is damaged.
namespace parallax::io {

/// All that a file says of itself. The vectors have one entry per particle type.
struct FileHeader {
  SnapshotHeader snapshot;
  int files_in_set = 1;
  std::vector<std::uint64_t> in_file;
  std::vector<std::uint64_t> in_set;  ///< All zero where the writer left them out.
  bool totals_wrap = false;           ///< At 2^32.
  std::vector<double> mass_table;
  double velocity_factor = 1, energy_factor = 1;  ///< To GADGET's conventions.
  std::optional<UnreadBlocks> unread;             ///< Of a binary file, with Needs::kComparison.
};

FileHeader append_hdf5_file(const std::filesystem::path& path, Needs needs, Share share,
                            ParticleArrays& particles);

/// Whether a file starts as GADGET's formats 1 and 2 do. Leaves it at its start.
bool is_binary_format(std::istream& file);

/// Allocates nothing for a record until it is known to lie inside the file.
FileHeader append_binary_file(std::istream& file, ParticleArrays& particles, Share share = {},
                              Needs needs = Needs::kPhaseSpace);

}  // namespace parallax::io
