#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "base/archive.hpp"

// One rank's file of a checkpoint: HDF5 with a dataset of bytes per entry, followed by the SHA-256
// of all that.
namespace parallax::io {

using HexDigest = std::array<char, 64>;

/// The file appears only when it is whole and on disk.
HexDigest save_checkpoint_file(const std::filesystem::path& path,
                               const std::function<void(Archive&)>& exchange);

/// Empty if the file is missing or damaged.
std::optional<HexDigest> verified_digest(const std::filesystem::path& path);

/// Throws InputError for a newer format.
std::unique_ptr<Archive> open_checkpoint_file(const std::filesystem::path& path);

}  // namespace parallax::io
