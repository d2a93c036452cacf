#pragma once

#include <filesystem>
#include <string_view>

namespace parallax::io {

/// Makes the folder that `key` asks for. Throws InputError unless a file can be written in it.
void make_writable_folder(const std::filesystem::path& folder, std::string_view key);

}  // namespace parallax::io
