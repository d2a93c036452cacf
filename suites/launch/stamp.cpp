#include "suites/launch/stamp.hpp"

#include <fmt/core.h>

#include <set>

#include "suites/launch/text_file.hpp"

namespace parallax::suites {

std::string Stamp::text() const {
  namespace fs = std::filesystem;
  std::set<fs::path> files{with(".hdf5")};
  if (fs::is_directory(run_)) files.insert(fs::directory_iterator(run_), {});
  std::string text = request_ + "\n";
  for (const fs::path& file : files) {
    if (fs::is_regular_file(file))
      text += fmt::format("{} {}\n", file.filename().string(), fs::file_size(file));
  }
  return text;
}

bool Stamp::holds() const { return read_text_file(with(".done")) == text(); }

void Stamp::clear() const {
  for (const char* suffix : {".done", "", ".hdf5", ".hdf5.evidence.json"})
    std::filesystem::remove_all(with(suffix));
}

void Stamp::set() const { write_text_file(with(".done"), text()); }

}  // namespace parallax::suites
