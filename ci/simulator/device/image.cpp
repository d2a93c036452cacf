#include "device/image.hpp"

#include <elf.h>
#include <lz4.h>
#include <zstd.h>

#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <vector>

#include "ptx/lexer.hpp"
#include "stop.hpp"

namespace simulator {
namespace {

namespace fs = std::filesystem;

// NVIDIA does not document a fatbin's layout. This is what nvcc 12 and 13 write.
constexpr std::uint32_t kWrapperMagic = 0x466243b1, kFatbinMagic = 0xba55ed50;
constexpr std::uint16_t kPtxEntry = 1;
constexpr std::uint64_t kLz4 = 0x2000, kZstd = 0x8000;

struct Wrapper {
  std::uint32_t magic, version;
  const void* fatbin;
};

struct FatbinHeader {
  std::uint32_t magic;
  std::uint16_t version, header_bytes;
  std::uint64_t bytes;
};

struct FatbinEntry {
  std::uint16_t kind, version;
  std::uint32_t header_bytes;
  std::uint64_t bytes;
  std::uint32_t compressed_bytes, unused[5];
  std::uint64_t flags, reserved, plain_bytes;
};

template <class T>
T read_as(const void* bytes) {
  T value;
  std::memcpy(&value, bytes, sizeof(T));
  return value;
}

std::string unpack(const FatbinEntry& entry, const char* payload) {
  if ((entry.flags & (kLz4 | kZstd)) == 0) return {payload, entry.bytes};
  std::string text(entry.plain_bytes, '\0');
  const std::size_t bytes =
      (entry.flags & kZstd) != 0
          ? ZSTD_decompress(text.data(), text.size(), payload, entry.compressed_bytes)
          : LZ4_decompress_safe(payload, text.data(), entry.compressed_bytes, text.size());
  if (bytes != text.size()) stop("cannot decompress the PTX in a fatbin");
  return text;
}

std::string ptx_of_fatbin(const char* fatbin) {
  const auto header = read_as<FatbinHeader>(fatbin);
  const char* const end = fatbin + header.header_bytes + header.bytes;
  for (const char* at = fatbin + header.header_bytes; at < end;) {
    const auto entry = read_as<FatbinEntry>(at);
    if (entry.kind == kPtxEntry) return unpack(entry, at + entry.header_bytes);
    at += entry.header_bytes + entry.bytes;
  }
  stop("the program's fatbin holds no PTX: compile it for a compute_NN architecture too");
}

std::string read_file(const fs::path& path) {
  std::string bytes(fs::file_size(path), '\0');
  std::ifstream(path, std::ios::binary).read(bytes.data(), std::ssize(bytes));
  return bytes;
}

bool holds(const fs::path& file, const void* cubin) {
  const std::string saved = read_file(file);
  // Equal headers mean equal sizes, so the second comparison stays within the image.
  return saved.size() > sizeof(Elf64_Ehdr) &&
         std::memcmp(saved.data(), cubin, sizeof(Elf64_Ehdr)) == 0 &&
         std::memcmp(saved.data(), cubin, saved.size()) == 0;
}

std::vector<fs::path> build_folders() {
  if (const char* folder = std::getenv("PARALLAX_SIMULATOR_TEMPS")) return {folder};
  const fs::path folder = fs::read_symlink("/proc/self/exe").parent_path();
  return {folder, folder.parent_path(), folder.parent_path().parent_path()};
}

/// With --save-temps, Clang's link leaves NAME.nvptx64-nvidia-cuda.ARCH.s, and then the image that
/// it made of that, NAME.nvptx64.ARCH.img.
std::string ptx_of_cubin(const void* cubin) {
  for (const fs::path& folder : build_folders()) {
    std::error_code ignored;
    for (const fs::path& image : fs::directory_iterator(folder, ignored)) {
      const fs::path target = image.stem().stem();
      if (image.extension() != ".img" || target.extension() != ".nvptx64" || !holds(image, cubin))
        continue;
      const fs::path ptx = folder / fmt::format("{}-nvidia-cuda{}.s", target.string(),
                                                image.stem().extension().string());
      if (!fs::exists(ptx)) continue;
      if (fs::last_write_time(ptx) > fs::last_write_time(image))
        stop("{} is newer than the program's device code: link the program again", ptx.string());
      return read_file(ptx);
    }
  }
  stop(
      "no PTX belongs to the program's device code. Link it with -Wl,--save-temps, and leave it in "
      "its build folder or name that in PARALLAX_SIMULATOR_TEMPS");
}

bool same_code(std::string_view plain, std::string_view marked) {
  Lexer first(plain), second(marked);
  while (!second.done()) {
    const std::string_view token = second.next();
    if (!token.starts_with(Lexer::kPhase) && !first.accept(token)) return false;
  }
  return first.done();
}

/// A fatbin's PTX has lost its comments. The file that nvcc leaves with --keep has them.
std::string with_phases(const std::string& ptx) {
  for (const fs::path& folder : build_folders()) {
    std::error_code ignored;
    for (const fs::path& file : fs::directory_iterator(folder, ignored)) {
      if (file.extension() != ".ptx" || fs::file_size(file) < ptx.size()) continue;
      std::string kept = read_file(file);
      if (kept.find(Lexer::kPhase) != std::string::npos && same_code(ptx, kept)) return kept;
    }
  }
  return ptx;
}

}  // namespace

std::string ptx_of_image(const void* image) {
  if (read_as<std::uint32_t>(image) == kWrapperMagic) image = read_as<Wrapper>(image).fatbin;
  const auto* bytes = static_cast<const char*>(image);
  if (read_as<std::uint32_t>(image) == kFatbinMagic) return with_phases(ptx_of_fatbin(bytes));
  if (std::memcmp(image, ELFMAG, SELFMAG) == 0) return ptx_of_cubin(image);
  return bytes;
}

}  // namespace simulator
