#include "suites/analyse/file_probe.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <fstream>

#include "base/hdf5.hpp"

namespace parallax::suites::analyse {
namespace {

std::optional<int> probe_binary(const std::filesystem::path& file) {
  // In words of four bytes: format 2's label, then the header between two copies of its length.
  constexpr std::size_t kLabel = 4, kFilesInSet = 32, kHeaderEnd = 65;
  constexpr std::uint32_t kLabelLength = 8, kHeaderLength = 256;
  std::array<std::uint32_t, kLabel + kHeaderEnd + 1> words{};
  std::ifstream(file, std::ios::binary).read(reinterpret_cast<char*>(words.data()), sizeof words);
  if (words[0] != kLabelLength && words[0] != kHeaderLength) {
    for (std::uint32_t& word : words) word = __builtin_bswap32(word);
  }
  const std::size_t header = words[0] == kLabelLength ? kLabel : 0;
  if (words[header] != kHeaderLength || words[header + kHeaderEnd] != kHeaderLength) return {};
  return std::max(1, static_cast<int>(words[header + kFilesInSet]));
}

std::optional<int> probe_hdf5(const std::filesystem::path& file) {
  try {
    const auto root = hdf5::Object::open_file(file);
    const auto header = root.open("Header");
    if (header.attribute("NumPart_ThisFile").empty()) return {};
    const std::vector<double> files = header.attribute("NumFilesPerSnapshot");
    return !files.empty() && files[0] > 1 ? static_cast<int>(std::min(files[0], 1e9)) : 1;
  } catch (const hdf5::Error&) {
    return {};
  }
}

}  // namespace

std::optional<int> probe_files_in_set(const std::filesystem::path& file) {
  if (const auto files = probe_binary(file)) return files;
  return probe_hdf5(file);
}

}  // namespace parallax::suites::analyse
