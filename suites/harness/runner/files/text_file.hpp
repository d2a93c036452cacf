#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace parallax::suites {

void write_text_file(const std::filesystem::path& path, std::string_view text);

/// Empty if there is no such file.
std::string read_text_file(const std::filesystem::path& path);

/// The line of a log that best says why its program ended: the first error, or else the last line.
std::string last_words_in(const std::filesystem::path& log);

}  // namespace parallax::suites
