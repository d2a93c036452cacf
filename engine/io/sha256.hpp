#pragma once

#include <filesystem>
#include <string>

namespace parallax::io {

/// The file's SHA-256, in hexadecimal.
std::string sha256(const std::filesystem::path& path);

}  // namespace parallax::io
