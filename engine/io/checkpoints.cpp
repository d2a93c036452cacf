#include "engine/io/checkpoints.hpp"

#include <algorithm>
#include <bit>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <regex>

#include "engine/core/errors.hpp"
#include "engine/core/log.hpp"
#include "engine/io/hdf5.hpp"
#include "engine/io/pending_file.hpp"
#include "engine/io/sha256.hpp"

namespace parallax::io {
namespace {

namespace fs = std::filesystem;

static_assert(std::endian::native == std::endian::little, "entries are little-endian");

constexpr std::int32_t kCheckpointFormatVersion = 1;
constexpr std::size_t kDigestLength = 64;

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
  std::size_t begin(const std::string& name, std::size_t /*bytes*/) override {
    return file_.open(name).shape().at(0);
  }
  void part(const std::string& name, std::size_t offset, std::span<std::byte> bytes) override {
    file_.open(name).read_rows(offset, bytes.size(), bytes.data());
  }

 private:
  hdf5::Object file_;
};

void append_digest(const PendingFile& pending) {
  const std::string digest = sha256(pending.partial());
  std::ofstream file(pending.partial(), std::ios::binary | std::ios::app);
  file << digest;
  file.close();
  if (!file) throw RunError("{}: cannot write: {}", pending.path().string(), std::strerror(errno));
}

bool matches_digest(const fs::path& path) {
  std::string stored(kDigestLength, ' ');
  std::ifstream file(path, std::ios::binary);
  file.seekg(-std::ssize(stored), std::ios::end).read(stored.data(), std::ssize(stored));
  try {
    return file && stored == sha256(path, kDigestLength);
  } catch (const InputError&) {
    return false;  // A part of it cannot be read.
  }
}

}  // namespace

std::vector<fs::path> Checkpoints::files() const {
  std::vector<fs::path> found;
  if (!fs::is_directory(folder_)) return found;
  const std::regex ours(R"(checkpoint_[0-9]{9}\.hdf5)");
  for (const fs::directory_entry& entry : fs::directory_iterator(folder_)) {
    if (std::regex_match(entry.path().filename().string(), ours)) found.push_back(entry.path());
  }
  std::ranges::sort(found);
  return found;
}

void Checkpoints::save(const std::function<void(Archive&)>& exchange) {
  fs::create_directories(folder_);
  const std::vector<fs::path> earlier = files();
  const std::string last = earlier.empty() ? "_0" : earlier.back().stem().string();
  const PendingFile pending(folder_ / fmt::format("checkpoint_{:09}.hdf5",
                                                  std::stol(last.substr(last.find('_') + 1)) + 1));
  hdf5::naming_file(pending.path(), [&] {
    hdf5::Object file = hdf5::Object::create_file(pending.partial());
    file.set_attribute("format_version", kCheckpointFormatVersion);
    Saver saver(file);
    exchange(saver);
    file.close();
  });
  append_digest(pending);
  pending.commit();
  for (const fs::path& file : earlier) {
    if (file != last_good_) fs::remove(file);
  }
  last_good_ = pending.path();
}

std::unique_ptr<Archive> Checkpoints::open_newest() {
  std::vector<fs::path> candidates = files();
  if (candidates.empty())
    throw InputError("--restart: there is no checkpoint in {}", folder_.string());
  std::ranges::reverse(candidates);
  for (const fs::path& file : candidates) {
    if (matches_digest(file)) {
      last_good_ = file;
      return std::make_unique<Loader>(file);
    }
    logging::warn("{} is damaged; trying the checkpoint before it", file.string());
  }
  throw InputError("--restart: every checkpoint in {} is damaged", folder_.string());
}

}  // namespace parallax::io
