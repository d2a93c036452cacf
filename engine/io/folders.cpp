#include "engine/io/folders.hpp"

#include <unistd.h>

#include <cerrno>
#include <cstdlib>

#include "base/errors.hpp"

namespace parallax::io {

void make_writable_folder(const std::filesystem::path& folder, std::string_view key) {
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  std::string probe = folder / ".parallax-XXXXXX";
  const int file = error ? -1 : mkstemp(probe.data());
  if (file < 0) {
    if (!error) error.assign(errno, std::generic_category());
    throw InputError("{}: cannot write in {}: {}", key, folder.string(), error.message());
  }
  close(file);
  std::filesystem::remove(probe);
}

}  // namespace parallax::io
