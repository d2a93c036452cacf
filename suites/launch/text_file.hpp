#pragma once

#include <filesystem>
#include <fstream>
#include <string_view>

#include "engine/core/errors.hpp"

namespace parallax::suites {

inline void write_text_file(const std::filesystem::path& path, std::string_view text) {
  std::ofstream file(path);
  file << text;
  file.close();
  if (!file) throw RunError("cannot write {}", path.string());
}

}  // namespace parallax::suites
