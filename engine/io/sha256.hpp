#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

namespace parallax::io {

/// The SHA-256 of a file without its last `left_out` bytes, in hexadecimal.
std::string sha256(const std::filesystem::path& path, std::uintmax_t left_out = 0);

}  // namespace parallax::io
