#include "engine/io/sha256.hpp"

#include <fmt/format.h>
#include <openssl/evp.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <memory>
#include <vector>

#include "engine/core/errors.hpp"

namespace parallax::io {

std::string sha256(const std::filesystem::path& path, std::uintmax_t left_out) {
  const std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)> context(EVP_MD_CTX_new(),
                                                                        EVP_MD_CTX_free);
  EVP_DigestInit_ex(context.get(), EVP_sha256(), nullptr);
  std::ifstream file(path, std::ios::binary);
  std::vector<char> block(1 << 18);
  for (std::uintmax_t left = std::filesystem::file_size(path) - left_out; left > 0;
       left -= block.size()) {
    block.resize(std::min<std::uintmax_t>(left, block.size()));
    if (!file.read(block.data(), std::ssize(block)))
      throw InputError("{}: cannot be read", path.string());
    EVP_DigestUpdate(context.get(), block.data(), block.size());
  }
  std::array<unsigned char, 32> digest{};
  EVP_DigestFinal_ex(context.get(), digest.data(), nullptr);
  return fmt::format("{:02x}", fmt::join(digest, ""));
}

}  // namespace parallax::io
