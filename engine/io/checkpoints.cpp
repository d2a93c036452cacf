#include "engine/io/checkpoints.hpp"

#include <algorithm>

#include "base/errors.hpp"
#include "base/io/checkpoint_file.hpp"
#include "base/io/run_folder.hpp"
#include "base/log.hpp"
#include "base/snapshot/share.hpp"
#include "engine/domain/route.hpp"

namespace parallax::io {
namespace {

namespace fs = std::filesystem;

constexpr const char* kPartsEntry = "checkpoint.parts";

struct Part {
  std::uint64_t particles;
  HexDigest digest;  ///< Blank for rank 0.
};

std::int64_t number_of(const fs::path& file) {
  return std::stoll(file.filename().string().substr(std::string_view("checkpoint_").size()));
}

/// Gives this rank an even share of the particles that another number of ranks has saved.
class Resharing : public Archive {
 public:
  Resharing(const std::vector<Part>& parts, const std::function<fs::path(int)>& file_of)
      : first_(open_checkpoint_file(file_of(0))) {
    std::uint64_t all = 0;
    for (const Part& part : parts) all += part.particles;
    const snapshot::Rows own = snapshot::Share{domain::rank(), domain::ranks()}.of(all);
    std::uint64_t start = 0;
    for (int rank = 0; rank < std::ssize(parts); start += parts[rank++].particles) {
      const snapshot::Rows rows = own.within(start, parts[rank].particles);
      if (rows.count > 0)
        sources_.push_back({open_checkpoint_file(file_of(rank)), parts[rank].particles, rows});
    }
  }

  [[nodiscard]] bool loading() const override { return true; }
  [[nodiscard]] bool same_ranks() const override { return false; }
  [[nodiscard]] bool has(const std::string& name) const override { return first_->has(name); }

  std::size_t begin(const std::string& name, std::size_t bytes) override {
    if (!name.starts_with(kParticlePrefix)) return first_->begin(name, bytes);
    std::size_t size = 0;
    for (const Source& source : sources_) size += source.bytes_of(name).count;
    return size;
  }

  void part(const std::string& name, std::size_t offset, std::span<std::byte> bytes) override {
    if (!name.starts_with(kParticlePrefix)) return first_->part(name, offset, bytes);
    std::size_t start = 0;
    for (const Source& source : sources_) {
      const snapshot::Rows stored = source.bytes_of(name);
      const snapshot::Rows wanted =
          snapshot::Rows{offset, bytes.size()}.within(start, stored.count);
      if (wanted.count > 0)
        source.file->part(name, stored.first + wanted.first,
                          bytes.subspan(start + wanted.first - offset, wanted.count));
      start += stored.count;
    }
  }

 private:
  struct Source {
    std::unique_ptr<Archive> file;
    std::uint64_t particles;
    snapshot::Rows rows;

    [[nodiscard]] snapshot::Rows bytes_of(const std::string& name) const {
      const std::size_t each = file->begin(name, 0) / particles;
      return {rows.first * each, rows.count * each};
    }
  };

  std::unique_ptr<Archive> first_;
  std::vector<Source> sources_;
};

}  // namespace

fs::path Checkpoints::file_of(std::int64_t number, int rank) const {
  return folder_ /
         fmt::format("checkpoint_{:09}{}.hdf5", number, rank == 0 ? "" : fmt::format(".{}", rank));
}

std::vector<std::int64_t> Checkpoints::numbers() const {
  std::vector<std::int64_t> found;
  if (domain::leads()) {
    for (const fs::path& file : run::checkpoint_files_in(folder_)) {
      if (file == file_of(number_of(file), 0)) found.insert(found.begin(), number_of(file));
    }
  }
  domain::broadcast(found);
  return found;
}

void Checkpoints::save(std::uint64_t own_particles, const std::function<void(Archive&)>& exchange) {
  const std::vector<std::int64_t> earlier = numbers();
  const std::int64_t number = earlier.empty() ? 1 : earlier.front() + 1;
  const fs::path path = file_of(number, domain::rank());
  if (domain::leads()) {
    fs::create_directories(folder_);
    FileRecord own(folder_, Writer::kRun);
    FileRecord::Names names(domain::ranks());
    for (int rank = 0; rank < domain::ranks(); ++rank)
      names[rank] = file_of(number, rank).filename();
    own.claim(names);
    domain::meet();
    save_checkpoint_file(path, [&](Archive& archive) {
      exchange(archive);
      std::vector<Part> parts = domain::gathered<Part>({{own_particles, {}}});
      archive.list(kPartsEntry, parts);
    });
    own.finish(names);
    FileRecord::Names stale;
    for (const fs::path& file : run::checkpoint_files_in(folder_)) {
      if (number_of(file) != number && number_of(file) != last_good_)
        stale.push_back(file.filename());
    }
    own.remove(stale);
  } else {
    domain::meet();  // No rank writes before its file is claimed.
    domain::gathered<Part>({{own_particles, save_checkpoint_file(path, exchange)}});
  }
  last_good_ = number;
}

std::unique_ptr<Archive> Checkpoints::open(std::int64_t number) const {
  const auto file = [&](int rank) { return file_of(number, rank); };
  std::vector<Part> parts;
  if (domain::leads() && verified_digest(file(0)))
    open_checkpoint_file(file(0))->list(kPartsEntry, parts);
  domain::broadcast(parts);
  int damaged = parts.empty() ? 0 : -1;
  for (int rank = domain::rank(); rank < std::ssize(parts); rank += domain::ranks()) {
    if (rank > 0 && verified_digest(file(rank)) != parts[rank].digest) damaged = rank;
  }
  if (damaged = domain::greatest(damaged); damaged >= 0) {
    logging::warn("{} is damaged; trying the checkpoint before it", file(damaged).string());
    return nullptr;
  }
  if (std::ssize(parts) == domain::ranks()) return open_checkpoint_file(file(domain::rank()));
  return std::make_unique<Resharing>(parts, file);
}

std::unique_ptr<Archive> Checkpoints::open_newest() {
  const std::vector<std::int64_t> candidates = numbers();
  if (candidates.empty())
    throw InputError("--restart: there is no checkpoint in {}", folder_.string());
  for (const std::int64_t number : candidates) {
    last_good_ = number;
    if (std::unique_ptr<Archive> archive = open(number)) return archive;
  }
  throw InputError("--restart: every checkpoint in {} is damaged", folder_.string());
}

}  // namespace parallax::io
