#include "base/io/checkpoint_file.hpp"

#include <bit>
#include <fstream>

#include "base/errors.hpp"
#include "base/hdf5.hpp"
#include "base/io/pending_file.hpp"
#include "base/io/sha256.hpp"

namespace parallax::io {
namespace {

namespace fs = std::filesystem;

static_assert(std::endian::native == std::endian::little, "entries are little-endian");

/// Version 1 has a tree's blocks level by level, and lists the levels. The order does not matter.
/// Before version 3 there are no distant particles.
constexpr std::int32_t kCheckpointFormatVersion = 3;

class Saver : public Archive {
 public:
  explicit Saver(const hdf5::Object& file) : file_(file) {}

  [[nodiscard]] bool loading() const override { return false; }
  std::size_t begin(const std::string& name, std::size_t bytes) override {
    std::ignore = file_.create_dataset(name, hdf5::native_type<std::byte>(), {bytes});
    return bytes;
  }
  void part(const std::string& name, std::size_t offset, std::span<std::byte> bytes) override {
    file_.open(name).write_rows(offset, bytes.size(), bytes.data());
  }

 private:
  const hdf5::Object& file_;
};

class Loader : public Archive {
 public:
  explicit Loader(const fs::path& path) : file_(hdf5::Object::open_file(path)) {
    if (const double version = file_.attribute("format_version").at(0);
        version > kCheckpointFormatVersion) {
      throw InputError("{}: format version {} needs a newer Parallax", path.string(), version);
    }
  }

  [[nodiscard]] bool loading() const override { return true; }
  [[nodiscard]] bool has(const std::string& name) const override { return file_.has(name); }
  std::size_t begin(const std::string& name, std::size_t /*bytes*/) override {
    if (!file_.has(name))
      throw InputError("--restart: the checkpoint lacks {}, so another version wrote it", name);
    return file_.open(name).shape().at(0);
  }
  void part(const std::string& name, std::size_t offset, std::span<std::byte> bytes) override {
    file_.open(name).read_rows(offset, bytes.size(), bytes.data());
  }

 private:
  hdf5::Object file_;
};

}  // namespace

HexDigest save_checkpoint_file(const fs::path& path,
                               const std::function<void(Archive&)>& exchange) {
  const PendingFile pending(path);
  hdf5::naming_file(path, [&] {
    hdf5::Object file = hdf5::Object::create_file(pending.partial());
    file.set_attribute("format_version", kCheckpointFormatVersion);
    Saver saver(file);
    exchange(saver);
    file.close();
  });
  HexDigest digest{};
  sha256(pending.partial()).copy(digest.data(), digest.size());
  pending.write({digest.data(), digest.size()}, std::ios::app);
  pending.commit();
  return digest;
}

std::optional<HexDigest> verified_digest(const fs::path& path) {
  HexDigest stored{};
  std::ifstream file(path, std::ios::binary);
  file.seekg(-std::ssize(stored), std::ios::end).read(stored.data(), std::ssize(stored));
  try {
    if (file && std::string_view(stored.data(), stored.size()) == sha256(path, stored.size()))
      return stored;
    return {};
  } catch (const InputError&) {
    return {};  // A part of it cannot be read.
  }
}

std::unique_ptr<Archive> open_checkpoint_file(const fs::path& path) {
  return std::make_unique<Loader>(path);
}

}  // namespace parallax::io
