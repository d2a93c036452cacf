#include <algorithm>
#include <cmath>
#include <fstream>
#include <numeric>
#include <regex>
#include <span>

#include "base/errors.hpp"
#include "engine/domain/route.hpp"
#include "engine/io/gadget_file.hpp"
#include "engine/io/snapshot.hpp"

namespace parallax::io {
namespace {

namespace fs = std::filesystem;

fs::path first_file(const fs::path& path) {
  for (const char* suffix : {"", ".hdf5", ".0.hdf5", ".0"}) {
    fs::path candidate = path.string() + suffix;
    if (fs::is_regular_file(candidate)) return candidate;
  }
  fs::path in_set = fs::path(path).replace_extension(".0.hdf5");
  if (path.extension() == ".hdf5" && fs::is_regular_file(in_set)) return in_set;
  throw InputError("{}: no such file", path.string());
}

std::vector<fs::path> files_of_set(const fs::path& member, int count) {
  if (count == 1) return {member};
  const std::string name = member.filename().string();
  std::smatch parts;
  if (!std::regex_match(name, parts, std::regex(R"((.*)\.[0-9]+(\.[^.0-9][^.]*)?)"))) {
    throw InputError("{}: one of {} files, but not named like NAME.0.hdf5 or NAME.0",
                     member.string(), count);
  }
  std::vector<fs::path> files;
  for (int index = 0; index < count; ++index) {
    files.push_back(member.parent_path() /
                    fmt::format("{}.{}{}", parts.str(1), index, parts.str(2)));
    if (!fs::is_regular_file(files.back())) {
      throw InputError("{}: missing from a set of {} files", files.back().string(), count);
    }
  }
  return files;
}

FileHeader append_file(const fs::path& path, Needs needs, Share share, ParticleArrays& particles) {
  try {
    std::ifstream file(path, std::ios::binary);
    return is_binary_format(file) ? append_binary_file(file, particles, share, needs)
                                  : append_hdf5_file(path, needs, share, particles);
  } catch (const std::runtime_error& error) {
    throw InputError("{}: {}", path.string(), error.what());
  }
}

/// The files that this rank reads, and its share of each. Rank after rank, they follow the set.
std::pair<std::span<const fs::path>, Share> own_files(std::span<const fs::path> files) {
  const auto count = static_cast<int>(files.size());
  if (count >= domain::ranks()) {
    const Rows own = Share{domain::rank(), domain::ranks()}.of(count);
    return {files.subspan(own.first, own.count), {}};
  }
  for (int file = 0;; ++file) {
    const Rows readers = Share{file, count}.of(domain::ranks());
    const int index = domain::rank() - static_cast<int>(readers.first);
    if (index < static_cast<int>(readers.count))
      return {files.subspan(file, 1), {index, static_cast<int>(readers.count)}};
  }
}

void complete_optional_fields(ParticleArrays& particles, Needs needs, const std::string& name) {
  const std::size_t count = particles.coordinates.size();
  const auto drop_unless_whole = [](auto& field, std::size_t size) {
    if (domain::anywhere(field.size() != size)) field.clear();
  };
  drop_unless_whole(particles.accelerations, count);
  drop_unless_whole(particles.velocities, count);
  const std::size_t gas = std::ranges::count(particles.types, 0);
  const auto complete_for_gas = [&](auto& field, const char* words) {
    if (needs == Needs::kComparison && !field.empty() && field.size() != gas)
      throw InputError("{}: only some files of the set have the gas's {}", name, words);
    drop_unless_whole(field, gas);
  };
  complete_for_gas(particles.gas_energies, "energy");
  complete_for_gas(particles.gas_densities, "density");
  complete_for_gas(particles.gas_supports, "smoothing length");
  complete_for_gas(particles.gas_fields, "magnetic field");
  if (needs == Needs::kBaryons) {
    for (const BaryonKey& key : kBaryonKeys) {
      const std::size_t rows = std::ranges::count(particles.types, key.first);
      if (domain::anywhere(particles.baryons[key].size() != rows * field_of(key).columns))
        particles.baryons.erase(key);
    }
  }
  if (!domain::anywhere(!particles.ids.empty())) {
    std::array<std::uint64_t, 1> before{count};
    domain::add_up_before(before);
    particles.ids.resize(count);
    std::iota(particles.ids.begin(), particles.ids.end(), before[0] + 1);
  }
  if (particles.ids.size() != count)
    throw InputError("{}: only some particle types have ParticleIDs", name);
}

/// Equal IDs meet on one rank.
void check_unique(std::vector<std::uint64_t> ids, const std::string& name) {
  if (!domain::alone()) {
    const auto judge = [ranks = domain::ranks()](std::uint64_t id) {
      return domain::rank_by_hash(id, ranks);
    };
    std::ranges::sort(ids, {}, judge);
    std::vector<domain::Parcel> parcels;
    for (const std::uint64_t id : ids) {
      if (parcels.empty() || parcels.back().rank != judge(id)) parcels.push_back({judge(id), 0});
      ++parcels.back().count;
    }
    ids = domain::Route(parcels).deliver(ids);
  }
  std::ranges::sort(ids);
  if (const auto twin = std::ranges::adjacent_find(ids); twin != ids.end()) {
    throw InputError("{}: duplicate particle ID {}", name, *twin);
  }
}

void check_count(const FileHeader& header, std::uint64_t count, const std::string& name) {
  const std::uint64_t promised = std::reduce(header.in_set.begin(), header.in_set.end());
  const std::uint64_t excess = count - promised;
  if (promised != 0 && (header.totals_wrap ? static_cast<std::uint32_t>(excess) : excess) != 0)
    throw InputError("{}: NumPart_Total is {}, but there are {} particles", name, promised, count);
  if (count == 0) throw InputError("{}: no particles", name);
}

void check_values(const ParticleArrays& particles, const std::string& name) {
  const auto finite = [](const auto& row) {
    return std::isfinite(row[0]) && std::isfinite(row[1]) && std::isfinite(row[2]);
  };
  const bool moving = !particles.velocities.empty();
  for (std::size_t i = 0; i < particles.size(); ++i) {
    const char* field = !finite(particles.coordinates[i])            ? "Coordinates"
                        : moving && !finite(particles.velocities[i]) ? "Velocities"
                        : !std::isfinite(particles.masses[i])        ? "Masses"
                                                                     : nullptr;
    if (field != nullptr) {
      throw InputError("{}: particle {} has a non-finite value in {}", name, particles.ids[i],
                       field);
    }
    if (particles.masses[i] < 0)
      throw InputError("{}: particle {} has negative mass", name, particles.ids[i]);
  }
}

}  // namespace

ParticleSet read_snapshot(const fs::path& path, Needs needs) {
  const fs::path first = first_file(path);
  ParticleSet snapshot;
  const FileHeader header = append_file(first, needs, kNoShare, snapshot.particles);
  snapshot.header = header.snapshot;
  snapshot.particles = {};
  snapshot.files = files_of_set(first, header.files_in_set);
  const auto [files, share] = own_files(snapshot.files);
  for (const fs::path& member : files) {
    const FileHeader own = append_file(member, needs, share, snapshot.particles);
    if (own.unread) snapshot.unread.push_back(*own.unread);
    if (own.unread.has_value() != header.unread.has_value())
      throw InputError("{}: its format is not that of the set", member.string());
    const double time = own.snapshot.time;
    if (time != header.snapshot.time) {
      throw InputError("{}: its Time is {}, but the set's is {}", member.string(), time,
                       header.snapshot.time);
    }
  }
  const std::string name = first.string();
  complete_optional_fields(snapshot.particles, needs, name);
  check_count(header, domain::total(snapshot.particles.size()), name);
  check_values(snapshot.particles, name);
  check_unique(snapshot.particles.ids, name);
  return snapshot;
}

}  // namespace parallax::io
