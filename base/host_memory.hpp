#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace parallax {

/// Something that limits the memory of this process. It is the whole limit, and not what other
/// programs happen to leave of it.
struct MemoryLimit {
  enum class Kind : std::uint8_t { kPhysical, kControlGroup, kAddressSpace, kDataSize };

  Kind kind;
  double bytes;
  std::uint64_t pool;  ///< The same for those processes of a host that share the limit.

  /// As in "the host has 8 GiB".
  [[nodiscard]] std::string in_words() const;
};

/// `root` is the folder that holds proc/ and sys/.
std::vector<MemoryLimit> host_memory_limits(const std::filesystem::path& root = "/");

std::int64_t peak_resident_bytes();

/// To three digits, as in "1.25 GiB".
std::string bytes_in_words(double bytes);

}  // namespace parallax
