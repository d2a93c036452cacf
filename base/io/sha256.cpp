#include "base/io/sha256.hpp"

#include <fmt/format.h>
#include <openssl/evp.h>

#include <algorithm>
#include <fstream>
#include <vector>

#include "base/errors.hpp"

namespace parallax::io {

Sha256::Sha256() : context_(EVP_MD_CTX_new(), EVP_MD_CTX_free) {
  if (!context_ || EVP_DigestInit_ex(context_.get(), EVP_sha256(), nullptr) != 1)
    throw RunError("OpenSSL provides no SHA-256");
}

void Sha256::add(const void* bytes, std::size_t count) {
  EVP_DigestUpdate(context_.get(), bytes, count);
}

void Sha256::add_file(const std::filesystem::path& path, std::uintmax_t left_out) {
  std::ifstream file(path, std::ios::binary);
  std::vector<char> block(1 << 18);
  for (std::uintmax_t left = std::filesystem::file_size(path) - left_out; left > 0;
       left -= block.size()) {
    block.resize(std::min<std::uintmax_t>(left, block.size()));
    if (!file.read(block.data(), std::ssize(block)))
      throw InputError("{}: cannot be read", path.string());
    add(block.data(), block.size());
  }
}

Sha256::Digest Sha256::finish() {
  Digest digest{};
  EVP_DigestFinal_ex(context_.get(), digest.data(), nullptr);
  EVP_DigestInit_ex(context_.get(), nullptr, nullptr);  // Keeps the algorithm, without a look-up.
  return digest;
}

std::string Sha256::finish_in_hex() { return fmt::format("{:02x}", fmt::join(finish(), "")); }

std::string sha256(const std::filesystem::path& path, std::uintmax_t left_out) {
  Sha256 hash;
  hash.add_file(path, left_out);
  return hash.finish_in_hex();
}

}  // namespace parallax::io
